package node

import (
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/internal/golden"
	"github.com/stoker-k8s/stoker/internal/nodetest"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func userData(t *testing.T, c *spec.Cluster, g *spec.NodeGroup) fragments.UserData {
	t.Helper()
	data, err := UserData(c, g)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func eachUserData(t *testing.T, test func(t *testing.T, variant string, c *spec.Cluster, g *spec.NodeGroup)) {
	for name, variant := range nodetest.Variants {
		for _, distro := range []string{"ubuntu", "flatcar"} {
			c := variant.Cluster(t)
			for _, g := range c.NodeGroups {
				g.OSDistro = distro
				t.Run(fmt.Sprint(name, "/", distro, "/", g.Role), func(t *testing.T) { test(t, name, c, &g) })
			}
		}
	}
}

func masterFile(t *testing.T, c *spec.Cluster, path string) string {
	t.Helper()
	return nodetest.Unpack(t, userData(t, c, c.Masters()).Text)[path].Content
}

// A variant's golden file holds what differs from the default. Scripts are the same everywhere, and only listed.
func TestGolden(t *testing.T) {
	plain := nodetest.Variants["default"].Cluster(t)
	for name, variant := range nodetest.Variants {
		c := variant.Cluster(t)
		if err := Check(c); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		var text strings.Builder
		for i, g := range c.NodeGroups {
			usual := userData(t, plain, &plain.NodeGroups[i]).Files
			for _, file := range userData(t, c, &g).Files {
				if name != "default" && slices.Contains(usual, file) {
					continue
				}
				fmt.Fprintf(&text, "-- %s %s %#o --\n", g.Role, file.Path, file.Mode)
				if !strings.HasPrefix(file.Path, "/opt/") {
					text.WriteString(file.Content)
				}
			}
		}
		golden.Compare(t, "testdata/"+name+".txt", text.String())
	}
}

func TestBothFormatsWriteTheReadableFiles(t *testing.T) {
	eachUserData(t, func(t *testing.T, _ string, c *spec.Cluster, g *spec.NodeGroup) {
		data, values := userData(t, c, g), nodetest.Values()
		values[fragments.SignalURL] = "https://heat.example.com:8004/v1/p/stacks/web/1/resources/h/signal"
		if strings.HasPrefix(data.Text, "{") != (g.OSDistro == "flatcar") {
			t.Errorf("%s gets %.14q", g.OSDistro, data.Text)
		}
		if data.Text != userData(t, c, g).Text {
			t.Error("the same cluster gave other bytes")
		}
		if got := strings.Count(data.Text, "@@"); got != 2*len(data.Values) {
			t.Errorf("%d times @@ for %d values: the stack would replace other text", got, len(data.Values))
		}
		want := map[string]fragments.File{}
		for _, file := range data.Files {
			if file.Path == fragments.ValuesPath {
				file.Content = nodetest.Fill(fragments.UserData{Text: file.Content, Values: data.Values}, values)
			}
			want[file.Path] = file
		}
		if diff := cmp.Diff(want, nodetest.Unpack(t, nodetest.Fill(data, values))); diff != "" {
			t.Error(diff)
		}
	})
}

func TestLabelChoosesTheFormat(t *testing.T) {
	for format, distro := range map[string]string{"ignition": "ubuntu", "cloud-init": "flatcar"} {
		c := nodetest.Variant{Labels: label.Set{"user_data_format": format}}.Cluster(t)
		c.Workers().OSDistro = distro
		if text := userData(t, c, c.Workers()).Text; strings.HasPrefix(text, "{") != (format == "ignition") {
			t.Errorf("%s gave %.14q", format, text)
		}
	}
}

func TestWorkersGetNoKeys(t *testing.T) {
	c := nodetest.Variants["everything"].Cluster(t)
	if text := userData(t, c, c.Workers()).Text; strings.Contains(text, "KEYS") {
		t.Error("a worker's user data names the CAs")
	}
}

func TestUserDataFits(t *testing.T) {
	const ec2Limit = 16384
	eachUserData(t, func(t *testing.T, variant string, c *spec.Cluster, g *spec.NodeGroup) {
		size := filledSize(c, g, userData(t, c, g))
		t.Log(size)
		if slices.Contains([]string{"default", "single"}, variant) && size > ec2Limit {
			t.Errorf("%d bytes are over EC2's limit", size)
		}
		// This is the worst case for Nova's limit, which UserData enforces.
		worst, _ := c.Clone()
		worst.Cloud.KeysInStack, worst.Labels["pki_key_type"] = true, "RSA-3072"
		userData(t, worst, g)
	})
}

func TestF22LargeCABundleIsRefusedByName(t *testing.T) {
	c := nodetest.Variant{}.Cluster(t)
	for range 140 {
		der := make([]byte, 1000)
		_, _ = rand.Read(der)
		c.Cloud.CABundle += string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
	}
	wantError(t, Check(c), "CA bundle of 140 certificates", "limit of 65535", "OS_CACERT")
}

func TestCABundleLosesAllButCertificates(t *testing.T) {
	const certificate = "-----BEGIN CERTIFICATE-----\nQ0E=\n-----END CERTIFICATE-----\n"
	c := nodetest.Variant{}.Cluster(t)
	c.Cloud.CABundle = "\ufeff" + strings.ReplaceAll(certificate, "\n", "\r\n") + "a note\n" + strings.ReplaceAll(certificate, "CERTIFICATE", "PRIVATE KEY")
	if got := masterFile(t, c, fragments.CABundlePath); got != certificate {
		t.Errorf("got %q", got)
	}
}

func TestF21ClusterTrafficAvoidsTheProxy(t *testing.T) {
	c := nodetest.Variants["everything"].Cluster(t)
	_, rest, _ := strings.Cut(masterFile(t, c, "/etc/stoker/proxy.env.in"), "NO_PROXY=")
	direct := strings.Split(strings.Fields(rest)[0], ",")
	for _, want := range []string{
		"example.com", "localhost", "127.0.0.1", "169.254.169.254", "${SUBNET_CIDR}", "10.100.0.0/16", "10.254.0.0/16", "10.254.0.1",
		".svc", ".k8s.internal", "${API_ADDRESS}", "${API_PUBLIC_ADDRESS}", "${ETCD_ADDRESS}", "api.example.com",
	} {
		if !slices.Contains(direct, want) {
			t.Errorf("NO_PROXY lacks %s: %v", want, direct)
		}
	}
}

func TestF14NodesCallNothingOutside(t *testing.T) {
	c := nodetest.Variant{}.Cluster(t)
	for _, file := range userData(t, c, c.Masters()).Files {
		for _, m := range regexp.MustCompile(`https?://([\w.-]+)`).FindAllStringSubmatch(file.Content, -1) {
			if m[1] != "127.0.0.1" {
				t.Errorf("%s calls %s", file.Path, m[1])
			}
		}
	}
}

func TestHostileLabelsStayText(t *testing.T) {
	c := nodetest.Variants["hostile"].Cluster(t)
	text := masterFile(t, c, "/etc/stoker/kubeadm-init.yaml.in")
	// The node fills in ${NAME}, and the kubelet turns $$ into $.
	text = strings.ReplaceAll(text, "${NODE_NAME}", "filled")
	var cluster struct {
		APIServer struct {
			ExtraArgs []fragments.Flag `yaml:"extraArgs"`
		} `yaml:"apiServer"`
	}
	if err := yaml.Unmarshal([]byte(strings.Split(text, "\n---\n")[1]), &cluster); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"oidc-client-id": nodetest.Hostile, "audit-log-format": `$(id) "x" %s`} {
		if want := (fragments.Flag{Name: name, Value: strings.ReplaceAll(value, "$", "$$")}); !slices.Contains(cluster.APIServer.ExtraArgs, want) {
			t.Errorf("no %q in %q", want, cluster.APIServer.ExtraArgs)
		}
	}
}

// Whatever label takes hostile text, it may reach only kubeadm's configuration, where it is quoted.
func TestHostileTextIsRefusedOrQuoted(t *testing.T) {
	base := nodetest.Variants["everything"].Cluster(t)
	for _, info := range label.All() {
		for _, suffix := range []string{"$(EVIL)", `"EVIL`, "'EVIL'", "%EVIL", "\nEVIL=1", " EVIL", "`EVIL`", "${EVIL}"} {
			labels, _, err := label.Normalize(label.Set{info.Name: info.Example + suffix})
			if err != nil || info.Status != label.Supported {
				continue
			}
			c, _ := base.Clone()
			c.Labels[info.Name] = labels[info.Name]
			for _, file := range userData(t, c, c.Masters()).Files {
				kubeadm := strings.HasPrefix(file.Path, "/etc/stoker/kubeadm-")
				if strings.Contains(file.Content, "${EVIL") || !kubeadm && strings.Contains(strings.ToUpper(file.Content), "EVIL") {
					t.Errorf("%s=%q reaches %s", info.Name, labels[info.Name], file.Path)
				}
				for document := range strings.SplitSeq(file.Content, "\n---\n") {
					if err := yaml.Unmarshal([]byte(document), new(any)); kubeadm && err != nil {
						t.Errorf("%s=%q breaks %s: %v", info.Name, labels[info.Name], file.Path, err)
					}
				}
			}
		}
	}
}
