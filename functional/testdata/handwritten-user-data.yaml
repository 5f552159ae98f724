#cloud-config
# The least that makes a cluster: shared CAs, a fixed token, and one call of kubeadm. A Go template.
write_files:
{{- if .Master}}
{{- range $name, $content := .Keys}}
- {path: /etc/kubernetes/pki/{{$name}}, permissions: "0600", content: {{printf "%q" $content}}}
{{- end}}
{{- end}}
- path: /etc/kubeadm.yaml
  content: |
    apiVersion: kubeadm.k8s.io/v1beta4
{{- if .First}}
    kind: InitConfiguration
    bootstrapTokens: [{token: {{.Token}}}]
    ---
    apiVersion: kubeadm.k8s.io/v1beta4
    kind: ClusterConfiguration
    kubernetesVersion: {{.Version}}
    controlPlaneEndpoint: {{.API}}
    encryptionAlgorithm: ECDSA-P256
    networking: {podSubnet: 10.100.0.0/16}
{{- else}}
    kind: JoinConfiguration
    discovery:
      bootstrapToken: {apiServerEndpoint: "{{.API}}", token: {{.Token}}, unsafeSkipCAVerification: true}
{{- if .Master}}
    controlPlane: {}
{{- end}}
{{- end}}
runcmd:
- kubeadm {{if .First}}init{{else}}join{{end}} --config /etc/kubeadm.yaml
