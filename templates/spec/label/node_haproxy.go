package label

// MasterLBTLSTermination adds a listener on which HAProxy ends TLS.
var MasterLBTLSTermination = declare(Label[bool]{
	Name: "master_lb_tls_termination", Type: Bool, Default: "false", Example: "true", Backends: onOpenStack,
	Doc: "With HAProxy, also end TLS on port 443, for clients with tokens. Client certificates work only on port 8443.",
})

// HAProxyVerifyBackends checks the API servers' certificates.
var HAProxyVerifyBackends = declare(Label[bool]{
	Name: "haproxy_verify_backends", Type: Bool, Default: "true", Example: "false", Backends: onOpenStack,
	Doc: "Whether HAProxy verifies the API servers against the cluster's CA.",
})

// HAProxyStatsEnabled adds HAProxy's plain listener.
var HAProxyStatsEnabled = declare(Label[bool]{
	Name: "haproxy_stats_enabled", Type: Bool, Default: "false", Example: "true", Backends: onOpenStack,
	Doc: "Serve HAProxy's /healthz and /stats in plain HTTP on port 8404 of each master, to the cluster's subnet.",
})
