apiVersion: kubeadm.k8s.io/v1beta4
kind: JoinConfiguration
discovery:
  file: {kubeConfigPath: /run/stoker/join.conf}
timeouts: {kubeletHealthCheck: 90s}
{{- if .Master}}
controlPlane:
  localAPIEndpoint: {advertiseAddress: "${NODE_ADDRESS}"}
{{- end}}
{{template "registration" .}}
