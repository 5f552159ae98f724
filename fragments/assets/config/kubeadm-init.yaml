apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
# Nodes join with a certificate, but kubeadm always makes a token.
bootstrapTokens: [{ttl: 1s}]
localAPIEndpoint: {advertiseAddress: "${NODE_ADDRESS}"}
{{template "registration" .}}
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: "${KUBE_VERSION}"
controlPlaneEndpoint: "${API_ADDRESS}:{{.APIPort}}"
encryptionAlgorithm: {{.Certificates.KeyType}}
certificateValidityPeriod: {{.Certificates.Validity}}
{{- with .ControlPlane}}
clusterName: {{quote .ClusterName}}
{{- with .ImageRepository}}
imageRepository: {{quote .}}
{{- end}}
{{- with .CoreDNSTag}}
dns: {imageTag: {{quote .}}}
{{- end}}
networking:
  podSubnet: {{.PodCIDR}}
  serviceSubnet: {{.ServiceCIDR}}
  dnsDomain: {{quote .DNSDomain}}
etcd:
  local:
    {{- with .EtcdTag}}
    imageTag: {{quote .}}
    {{- end}}
    serverCertSANs:
    - "${ETCD_ADDRESS[]}"
apiServer:
  # kubeadm adds the endpoint, the node, and the names and address of the kubernetes Service.
  certSANs:
  - localhost
  - 127.0.0.1
  - "${API_PUBLIC_ADDRESS[]}"
  - "${NODE_PUBLIC_ADDRESS[]}"
  - "${MASTER_ADDRESSES[]}"
  {{- range .SANs}}
  - {{quote .}}
  {{- end}}
  extraArgs:{{template "flags" podFlags .APIServerFlags}}
  {{- if .Audit}}
  extraVolumes:
  - {name: audit-policy, hostPath: {{$.AuditPolicyPath}}, mountPath: {{$.AuditPolicyPath}}, readOnly: true, pathType: File}
  - {name: audit-log, hostPath: {{$.AuditLogDir}}, mountPath: {{$.AuditLogDir}}, pathType: DirectoryOrCreate}
  {{- end}}
controllerManager:
  extraArgs:{{template "flags" podFlags .ControllerManagerFlags}}
scheduler:
  extraArgs:{{template "flags" podFlags .SchedulerFlags}}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: {{.CgroupDriver}}
{{- with .KubeletCipherSuites}}
tlsCipherSuites: {{quote .}}
{{- end}}
{{- with .KubeProxy}}
---
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
{{- range $field, $value := .}}
{{$field}}: {{quote $value}}
{{- end}}
{{- end}}
{{- end}}
