package node

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// Check refuses a cluster whose nodes could not boot, or would ignore a label that the user relies on.
func Check(c *spec.Cluster) error {
	if err := errors.Join(checkLifetimes(c.Labels), checkOIDC(c.Labels), checkHAProxy(c), checkAnonymousAuth(c.Labels)); err != nil {
		return err
	}
	for i := range c.NodeGroups {
		if _, err := UserData(c, &c.NodeGroups[i]); err != nil {
			return err
		}
	}
	return nil
}

// timerDelay is the most that cert-refresh.timer adds to its schedule.
const timerDelay = time.Hour

// Warnings names settings that work, but perhaps not as the user hopes.
func Warnings(c *spec.Cluster) []string {
	var warnings []string
	validity, _ := label.CertLifetime(c.Labels)
	if schedule := label.CertRefreshSchedule.Get(c.Labels); schedule.LongestGap+timerDelay >= validity {
		warnings = append(warnings, fmt.Sprintf("certificates last %s (cert_validity), but with cert_refresh_schedule=%s up to %s pass between renewals: they can expire",
			validity, schedule, schedule.LongestGap+timerDelay))
	}
	if label.CFSSLProfile.IsSet(c.Labels) && !label.CFSSLURL.IsSet(c.Labels) && !label.CFSSLEtcdURL.IsSet(c.Labels) {
		warnings = append(warnings, "label cfssl_profile has no effect without cfssl_url or cfssl_etcd_url")
	}
	return warnings
}

func checkLifetimes(labels label.Set) error {
	validity, renewBefore := label.CertLifetime(labels)
	if ca := label.CAValidity.Get(labels); validity > ca {
		return fmt.Errorf("label cert_validity: %s is longer than the CAs last (%s); lower it, or raise ca_validity", validity, ca)
	}
	if renewBefore >= validity {
		return fmt.Errorf("label cert_renew_before: with %s, certificates that last %s would always be due; lower it, or raise cert_validity", renewBefore, validity)
	}
	return nil
}

func checkOIDC(labels label.Set) error {
	switch issuer, client := label.OIDCIssuerURL.IsSet(labels), label.OIDCClientID.IsSet(labels); {
	case issuer && !client:
		return errors.New("label oidc_issuer_url needs oidc_client_id, the audience of the issuer's tokens")
	case client && !issuer:
		return errors.New("label oidc_client_id needs oidc_issuer_url")
	}
	return nil
}

func checkHAProxy(c *spec.Cluster) error {
	for _, l := range []*label.Label[bool]{label.MasterLBTLSTermination, label.HAProxyStatsEnabled} {
		if l.Get(c.Labels) && c.Balancer() != spec.HAProxy {
			return fmt.Errorf("label %s needs HAProxy on the masters: set master_lb_provider=haproxy and master_lb_enabled, or drop the label", l.Name)
		}
	}
	return nil
}

func checkAnonymousAuth(labels label.Set) error {
	if slices.ContainsFunc(label.KubeAPIOptions.Get(labels), func(f label.Flag) bool {
		on, err := label.Bool.Parse(f.Value)
		return f.Name == "anonymous-auth" && err == nil && !on
	}) {
		return errors.New("label kubeapi_options: with --anonymous-auth=false kubeadm's own probes fail, and the API server is restarted for ever")
	}
	return nil
}

var (
	// plainText means the same to systemd's EnvironmentFile as to the node's scripts.
	plainText    = regexp.MustCompile(`^[\w.,:/@%*+=~!$&()\[\]-]*$`)
	registryHost = regexp.MustCompile(`^(\w[\w.-]*(:\d+)?)?$`)
)

// checkPlainText guards the template's fields that reach a node without quoting. It does not repeat them, as a URL may hold a password.
func checkPlainText(c *spec.Cluster) error {
	t := c.Template
	if !plainText.MatchString(strings.Join([]string{t.HTTPProxy, t.HTTPSProxy, t.NoProxy}, ",")) {
		return errors.New("http_proxy, https_proxy or no_proxy holds a space, quote, brace or other special character: percent-encode it")
	}
	if !registryHost.MatchString(t.InsecureRegistry) {
		return errors.New("insecure_registry must be one host with an optional port, such as registry.example.com:5000")
	}
	return nil
}
