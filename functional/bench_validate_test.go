//go:build bench

package functional

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

// medianRunTime runs a program some times, each of which must end with an exit code.
func medianRunTime(b *testing.B, times, wantCode int, env []string, program string, args ...string) time.Duration {
	b.Helper()
	durations := make([]time.Duration, times)
	for i := range durations {
		var stderr strings.Builder
		cmd := exec.Command(program, args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), env...), &stderr
		start := time.Now()
		err := cmd.Run()
		durations[i] = time.Since(start)
		var exit *exec.ExitError
		if err != nil && !errors.As(err, &exit) || cmd.ProcessState.ExitCode() != wantCode {
			b.Fatalf("%s: %v, want exit code %d\n%s", program, err, wantCode, &stderr)
		}
	}
	slices.Sort(durations)
	return durations[times/2]
}

func reportSpeedUp(b *testing.B, ours, theirs time.Duration, rival string, target float64) {
	b.Helper()
	speedUp := theirs.Seconds() / ours.Seconds()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.Seconds()*1000/float64(b.N), "stoker-ms")
	b.ReportMetric(theirs.Seconds()*1000/float64(b.N), rival+"-ms")
	b.ReportMetric(speedUp, "times-faster")
	if speedUp < target {
		b.Errorf("stoker took %s and %s %s: %.1f times faster, want %.0f", ours, rival, theirs, speedUp, target)
	}
}

// BenchmarkValidateCorpus times one call on the corpus's folder against Heat's engine on its cases.
// The engine gets saved parameter values, which is its fastest way: one call a case.
func BenchmarkValidateCorpus(b *testing.B) {
	corpus := os.Getenv("HOT_CORPUS")
	if corpus == "" {
		b.Skip("not measured: HOT_CORPUS does not name the folder of the corpus")
	}
	stoker := labtest.Binary(b)
	var ours, theirs time.Duration
	for b.Loop() {
		ours += medianRunTime(b, 3, 1, nil, stoker, "stack", "validate", corpus)
		theirs += medianRunTime(b, 1, 0, nil, filepath.Join(corpus, "oracle.py"),
			"--batch", filepath.Join(corpus, "verdicts.tsv"), "--params", filepath.Join(corpus, "params.json"))
	}
	reportSpeedUp(b, ours, theirs, "oracle", 20)
}

// BenchmarkValidateSmallTemplate times the whole process, against the openstack client and the lab's Heat.
func BenchmarkValidateSmallTemplate(b *testing.B) {
	template := filepath.Join(b.TempDir(), "server.yaml")
	labtest.Check(b, os.WriteFile(template, []byte(`heat_template_version: 2021-04-16
parameters:
  flavor: {type: string, default: m1.small}
resources:
  network: {type: OS::Neutron::Net}
  subnet:
    type: OS::Neutron::Subnet
    properties: {network: {get_resource: network}, cidr: 10.0.0.0/24}
  server:
    type: OS::Nova::Server
    properties: {image: ubuntu, flavor: {get_param: flavor}, networks: [{subnet: {get_resource: subnet}}]}
outputs:
  addresses: {value: {get_attr: [server, addresses]}}
`), 0o600))
	stoker, env := labtest.Binary(b), labtest.As(b, lab.Member).Env
	var ours, theirs time.Duration
	for b.Loop() {
		ours += medianRunTime(b, 21, 0, nil, stoker, "stack", "validate", template)
		theirs += medianRunTime(b, 3, 0, env, "openstack", "orchestration", "template", "validate", "-t", template)
	}
	reportSpeedUp(b, ours, theirs, "openstack", 30)
}

// BenchmarkValidateScaling times the whole process on 100 resources and on 1,000, the most that Heat takes.
func BenchmarkValidateScaling(b *testing.B) {
	timed := func(resources int) time.Duration {
		var text strings.Builder
		text.WriteString("heat_template_version: 2021-04-16\nresources:\n")
		for i := range resources / 2 {
			fmt.Fprintf(&text, `  port%[1]d:
    type: OS::Neutron::Port
    properties: {network: private, fixed_ips: [{subnet: private}], security_groups: [web]}
  server%[1]d:
    type: OS::Nova::Server
    properties:
      image: ubuntu
      flavor: m1.small
      networks: [{port: {get_resource: port%[1]d}}]
      user_data: {str_replace: {template: "use $PORT", params: {$PORT: {get_resource: port%[1]d}}}}
`, i)
		}
		template := filepath.Join(b.TempDir(), "fleet.yaml")
		labtest.Check(b, os.WriteFile(template, []byte(text.String()), 0o600))
		return medianRunTime(b, 11, 0, nil, labtest.Binary(b), "stack", "validate", template)
	}
	var small, large time.Duration
	for b.Loop() {
		small, large = small+timed(100), large+timed(1000)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(small.Seconds()*1000/float64(b.N), "ms/100-resources")
	b.ReportMetric(large.Seconds()*1000/float64(b.N), "ms/1000-resources")
	b.ReportMetric(large.Seconds()/small.Seconds(), "ratio")
	if large > 12*small {
		b.Errorf("100 resources took %s and 1,000 took %s, more than twelve times as long", small, large)
	}
}
