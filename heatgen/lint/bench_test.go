package lint_test

import (
	"runtime/debug"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/heatgen/lint"
)

// fleet returns a valid template with a number of resources, which is a multiple of four.
func fleet(resources int) lint.Stack {
	return stackOf(header + `
parameters:
  image: {type: string, default: ubuntu}
  public: {type: boolean, default: true}
conditions:
  is_public: {get_param: public}
resources:
` + numbered(resources/4, `
  port<i>:
    type: OS::Neutron::Port
    properties: {network: private, fixed_ips: [{subnet: private}], security_groups: [web]}
  volume<i>:
    type: OS::Cinder::Volume
    properties: {size: 10, name: {list_join: ["-", [{get_param: OS::stack_name}, "<i>"]]}}
  server<i>:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: m1.small
      networks: [{port: {get_resource: port<i>}}]
      user_data: {str_replace: {template: "mount $VOLUME", params: {$VOLUME: {get_resource: volume<i>}}}}
  address<i>:
    type: OS::Neutron::FloatingIP
    condition: is_public
    properties: {floating_network: public, port_id: {get_resource: port<i>}}
`))
}

func TestLargestStackIsClean(t *testing.T) {
	if findings := lint.Check(fleet(1000), lint.Options{}); len(findings) > 0 {
		t.Error(text(findings[:1]))
	}
}

// BenchmarkScaling reports what ten times the resources cost the library alone, without a process around it.
// Both sizes take turns at the same amount of work, so that noise and garbage collection fall on both alike.
func BenchmarkScaling(b *testing.B) {
	const factor = 10
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // As `stack validate` does.
	small, large := fleet(100), fleet(100*factor)
	timed := func(stack lint.Stack, times int) time.Duration {
		start := time.Now()
		for range times {
			if findings := lint.Check(stack, lint.Options{}); len(findings) > 0 {
				b.Fatal(findings[0])
			}
		}
		return time.Since(start) / time.Duration(times)
	}
	var smallTime, largeTime time.Duration
	for b.Loop() {
		smallTime += timed(small, factor)
		largeTime += timed(large, 1)
	}
	ratio := largeTime.Seconds() / smallTime.Seconds()
	b.ReportMetric(smallTime.Seconds()*1000/float64(b.N), "ms/100-resources")
	b.ReportMetric(largeTime.Seconds()*1000/float64(b.N), "ms/1000-resources")
	b.ReportMetric(ratio, "ratio")
}
