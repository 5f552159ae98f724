// Package fragments holds what runs on a node, and writes it as cloud-init or Ignition.
package fragments

import "io/fs"

// The ports of a control plane.
const (
	APIServerPort = 6443
	EtcdPort      = 2379
	EtcdPeerPort  = 2380
	// HAProxyPort passes TLS through to the API servers, which hold 6443 on the same hosts.
	HAProxyPort = 8443
	// HAProxyTLSPort is where HAProxy ends TLS, on request.
	HAProxyTLSPort = 443
	// HAProxyStatsPort serves health and statistics in plain HTTP, on request.
	HAProxyStatsPort = 8404
)

// UserData is what boots the nodes of one role.
type UserData struct {
	// Text is the cloud-init or Ignition document, with a placeholder for each of Values.
	Text   string
	Values []Value
	// Files are the files inside Text, in readable form.
	Files []File
}

// File is a file on a node.
type File struct {
	Path    string
	Mode    fs.FileMode
	Content string
}

// ExpiryAnnotation, on a Node, is when the first of that node's certificates ends, in RFC 3339.
const ExpiryAnnotation = "stoker-k8s.github.io/certificates-expire"
