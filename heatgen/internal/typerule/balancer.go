package typerule

func balancerRules() map[string]rule {
	all := map[string]rule{"OS::Neutron::Pool": firstPool, "OS::Octavia::Quota": quota}
	for _, service := range []string{"OS::Octavia::", "OS::Neutron::LBaaS::"} {
		all[service+"L7Policy"], all[service+"L7Rule"] = l7Policy, l7Rule
		all[service+"Listener"], all[service+"Pool"] = listener, pool
	}
	return all
}

func l7Policy(f fields) {
	for _, redirect := range [][2]string{{"REDIRECT_TO_POOL", "redirect_pool"}, {"REDIRECT_TO_URL", "redirect_url"}} {
		action, target := redirect[0], redirect[1]
		if f.is("action", action) {
			f.needs(f.absent, target, "when action is "+action)
		} else if f.isNot("action", action) {
			f.refuses(f.given, target, "unless action is "+action)
		}
	}
}

func l7Rule(f fields) {
	if f.is("type", "HEADER", "COOKIE") {
		f.needs(f.absent, "key", "to match a header or a cookie")
	}
}

func listener(f fields) {
	f.atLeastOne(f.absent, "loadbalancer", "default_pool")
	if f.is("protocol", "TERMINATED_HTTPS") {
		f.needs(f.absent, "default_tls_container_ref", "when protocol is TERMINATED_HTTPS")
	}
}

func pool(f fields) {
	f.atLeastOne(f.absent, "listener", "loadbalancer")
	if persistence, ok := appCookie(f); ok && persistence.is("type", "SOURCE_IP") {
		persistence.refuses(persistence.set, "cookie_name", "when the type is SOURCE_IP")
	}
}

// firstPool is the pool of Neutron's first load balancer API.
func firstPool(f fields) {
	if vip, ok := f.within("vip"); ok {
		appCookie(vip)
	}
}

func appCookie(f fields) (persistence fields, ok bool) {
	persistence, ok = f.within("session_persistence")
	if ok && persistence.is("type", "APP_COOKIE") {
		persistence.needs(persistence.empty, "cookie_name", "when the type is APP_COOKIE")
	}
	return persistence, ok
}
