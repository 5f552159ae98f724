//go:build functional

package functional

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/fragments"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
	"github.com/stoker-k8s/stoker/internal/nodetest"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

// bootCloud serves a master's keys and takes its signal, each after some refusals.
type bootCloud struct {
	mu       sync.Mutex
	refusals map[string][]int
	keys     []byte
	signal   struct{ ID, Status, Reason string }
}

func (c *bootCloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	token := map[string]fragments.Value{"/keys": fragments.KeysToken, "/signal": fragments.SignalToken}[r.URL.Path]
	body, _ := io.ReadAll(r.Body)
	switch refusals := c.refusals[r.URL.Path]; {
	case r.Header.Get("X-Auth-Token") != nodetest.Values()[token]:
		w.WriteHeader(http.StatusUnauthorized)
	case len(refusals) > 0:
		c.refusals[r.URL.Path] = refusals[1:]
		w.WriteHeader(refusals[0])
	case token == fragments.KeysToken:
		_, _ = w.Write(c.keys)
	case json.Unmarshal(body, &c.signal) != nil:
		c.signal.Reason = "not JSON: " + string(body)
	}
}

// failedBoot boots a first master or a worker whose kubeadm runs the script, and returns the reason that it signals.
func failedBoot(t *testing.T, role spec.Role, labels label.Set, keysInStack bool, script string) (*sandbox, string) {
	t.Helper()
	bundle, err := pki.Generate(pki.SettingsFrom(nil), time.Now())
	labtest.Check(t, err)
	cloud := &bootCloud{keys: bundle.NodeKeys(), refusals: map[string][]int{"/keys": {401, 403, 404, 503}, "/signal": {502}}}
	server := httptest.NewServer(cloud)
	values := nodetest.Values()
	values[fragments.SignalURL], values[fragments.KeysURL] = server.URL+"/signal", server.URL+"/keys"
	if keysInStack {
		values[fragments.Keys], values[fragments.KeysURL] = base64.StdEncoding.EncodeToString(cloud.keys), ""
	}
	c := nodetest.Variant{Labels: labels}.Cluster(t)
	group := c.Masters()
	if role == spec.Worker {
		group = c.Workers()
		values[fragments.JoinCredential], err = bundle.JoinCredential(time.Now(), time.Hour)
		labtest.Check(t, err)
	}
	s := newSandbox(t, c, group, values)
	s.stub("kubeadm", `case $* in version*) echo v1.34.3 ;; *'phase preflight'* | join*) `+script+` ;; esac`)
	s.stub("systemctl", `[[ $1 != show ]] || echo 0`)
	s.stub("sleep", "exec /bin/sleep 0.1")
	// Only calls to the test's own server are real.
	s.stub("curl", `[[ $* != *" http://127.0.0.1:"* ]] || exec /usr/bin/curl "$@"`)
	out, err := s.try("/opt/stoker/boot")
	server.Close()
	if err == nil || cloud.signal.Status != "FAILURE" || cloud.signal.ID != "web-master-0" {
		t.Fatalf("the boot ended with %v and signalled %+v:\n%s", err, cloud.signal, out)
	}
	if seen := out + cloud.signal.Reason + s.read("/calls"); strings.Contains(seen, "gAAAA") {
		t.Errorf("a token is in the output, the signal or a command line:\n%s", seen)
	}
	return s, cloud.signal.Reason
}

func TestFragmentsBootFetchesKeysAndStopsAtAHopelessCheck(t *testing.T) {
	for _, keysInStack := range []bool{false, true} {
		s, reason := failedBoot(t, spec.Master, nil, keysInStack, `printf '\t[ERROR NumCPU]: 1 is less than 2\n'; exit 1`)
		if reason != "web-master-0: step kubeadm-init: [ERROR NumCPU]: 1 is less than 2" {
			t.Errorf("the reason is %q", reason)
		}
		if _, err := pki.LoadDir(s.root+"/etc/kubernetes/pki", time.Now()); err != nil {
			t.Error(err)
		}
		if modes := s.must("cd /etc/kubernetes/pki; stat -c %a ca.key etcd/ca.key sa.key | uniq"); modes != "600" {
			t.Errorf("the keys have the modes %s", modes)
		}
	}
}

func TestFragmentsBootRetriesAJoinAfterAReset(t *testing.T) {
	s, reason := failedBoot(t, spec.Worker, nil, false, `grep -q 'kubeadm reset' calls && echo '[ERROR Swap]: on' || echo '[ERROR ImagePull]: timeout'; exit 1`)
	if got := strings.Fields(s.must(`grep -oP '^kubeadm \K(join|reset)' calls`)); !slices.Equal(got, []string{"join", "reset", "join"}) {
		t.Errorf("kubeadm ran %v", got)
	}
	if !strings.HasSuffix(reason, "step kubeadm-join: [ERROR ImagePull]: timeout | [ERROR Swap]: on") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestFragmentsBootRefusesAnotherKubernetes(t *testing.T) {
	_, reason := failedBoot(t, spec.Master, label.Set{"kube_tag": "v1.33.1"}, true, "")
	if !strings.HasPrefix(reason, "web-master-0: step image: the image has Kubernetes v1.34.3, but kube_tag is v1.33.1") {
		t.Errorf("the reason is %q", reason)
	}
}

func TestFragmentsBootReportsNoSecrets(t *testing.T) {
	_, reason := failedBoot(t, spec.Master, nil, true, `seq 5000; grep TOKEN /etc/stoker/values | xargs; cat /etc/kubernetes/pki/ca.key
		printf '[ERROR X]: "a\\b" \033[1m \377 abcdef.0123456789abcdef http://me:hunter2@proxy\n'; exit 1`)
	if reason != "web-master-0: step kubeadm-init: 4998 | 4999 | 5000 | SIGNAL_TOKEN=*** KEYS_TOKEN=*** | [ERROR X]: 'a/b' [1m *** http://***@proxy" {
		t.Errorf("the reason is %q", reason)
	}
}

// restartSandbox runs a master's restarts against a stub of etcd, which gives the lock to whoever asks.
func restartSandbox(t *testing.T, peerHealth, docker string) (calls string, err error) {
	t.Helper()
	c := nodetest.Variants["docker"].Cluster(t)
	s := newSandbox(t, c, c.Masters(), nodetest.Values())
	s.stub("curl", `case ${*: -1} in
		*/kv/range) grep -oP '"lease": \K\d+' calls | sed 's/.*/"lease":"&"/' ;;
		*/member/list) echo '"https://10.0.0.12:2379"' ;;
		*:2379/health) `+peerHealth+` ;;
	esac`)
	s.stub("docker", docker+`; [[ $1 != ps ]] || echo "${6##*=}-$(grep -c "^docker stop .* ${6##*=}" calls)"`)
	_, err = s.try(`mkdir -p /var/lib/stoker/restart; . /opt/stoker/lib.sh; . /opt/stoker/control-plane.sh
		retry() { "${@:2}"; }; restart_control_plane`)
	return strings.Join(strings.Fields(s.must(`grep -oP '^crictl|try-restart kubelet|^docker stop -t 10 \K\S+|lease/revoke' calls`)), " "), err
}

func TestFragmentsRefreshRestartsThroughDocker(t *testing.T) {
	for name, test := range map[string]struct {
		peerHealth, docker, want string
		fails                    bool
	}{
		"in order":                       {"true", ":", "etcd-0 kube-apiserver-0 lease/revoke", false},
		"spares etcd if a peer is down":  {"false", ":", "kube-apiserver-0 lease/revoke", false},
		"keeps the lock after a failure": {"true", `[[ $* != ps*=etcd ]] || ! grep -q 'stop.*etcd' calls || exit 0`, "etcd-0", true},
	} {
		got, err := restartSandbox(t, test.peerHealth, test.docker)
		if got != "try-restart kubelet kube-controller-manager-0 kube-scheduler-0 "+test.want || (err != nil) != test.fails {
			t.Errorf("%s: %s (%v)", name, got, err)
		}
	}
}
