{{define "flags"}}
{{- range .}}
  - {name: {{quote .Name}}, value: {{quote .Value}}}
{{- end}}
{{- end}}

{{define "registration" -}}
nodeRegistration:
  name: "${NODE_NAME}"
  criSocket: {{.CRISocket}}
  taints: {{quote .Kubelet.Taints}}
  {{- with .Kubelet.IgnorePreflightErrors}}
  ignorePreflightErrors: {{quote .}}
  {{- end}}
  kubeletExtraArgs:
  - {name: node-ip, value: "${NODE_ADDRESS}"}
  - {name: provider-id, value: "openstack:///${INSTANCE_ID[]}"}
  {{- template "flags" .Kubelet.Flags}}
{{- end}}
