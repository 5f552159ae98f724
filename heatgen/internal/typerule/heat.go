package typerule

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func heatRules() map[string]rule {
	return map[string]rule{
		"OS::Heat::AccessPolicy":         accessPolicy,
		"OS::Heat::AutoScalingGroup":     func(f fields) { groupSizes(f, "min_size", "desired_capacity", "max_size") },
		"OS::Heat::Delay":                delay,
		"OS::Heat::RandomString":         randomString,
		"OS::Heat::ScalingPolicy":        scalingPolicy("adjustment_type", "percent_change_in_capacity", "min_adjustment_step"),
		"OS::Heat::SoftwareComponent":    softwareComponent,
		"OS::Heat::SoftwareDeployment":   softwareDeployment,
		"OS::Heat::StructuredDeployment": softwareDeployment,
	}
}

var durationForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^PT(\d+H)?(\d+M)?(\d+S)?$`) })

func parseDuration(text string) (time.Duration, bool) {
	d, err := time.ParseDuration("0s" + strings.ToLower(strings.TrimPrefix(text, "PT")))
	return d, err == nil && durationForm().MatchString(text)
}

func groupSizes(f fields, least, desired, most string) {
	if n, _ := f.number(least); n < 0 {
		f.failf(least, "needs a size that is not negative")
	}
	f.ordered(least, most)
	f.ordered(least, desired)
	f.ordered(desired, most)
}

func scalingPolicy(kind, percent, step string) rule {
	return func(f fields) {
		if f.isNot(kind, percent) {
			f.refuses(f.given, step, "unless "+kind+" is "+percent)
		}
	}
}

func accessPolicy(f fields) {
	for _, name := range f.get("AllowedResources").Elements() {
		if _, exists := f.Sibling(name.Str); !exists && name.Kind != value.Unknown {
			f.failf("AllowedResources", "allows %s, which is no resource of the stack", name.Describe())
		}
	}
}

func delay(f fields) {
	if !f.Strict {
		return
	}
	wait, _ := f.number("min_wait")
	jitter, _ := f.number("max_jitter")
	multiplier, _ := f.number("jitter_multiplier")
	if wait+jitter*multiplier > time.Hour.Seconds() {
		f.failf("min_wait", "may wait longer than the hour after which a stack times out by default")
	}
}

func randomString(f fields) {
	f.notWithDropped("character_classes", "sequence")
	least := 0.0
	for _, class := range append(f.each("character_sequences"), f.each("character_classes")...) {
		n, _ := class.number("min")
		least += n
	}
	if length, ok := f.number("length"); ok && least > length {
		f.failf("length", "needs a length of at least the sum of the minimums of its characters")
	}
}

func softwareComponent(f fields) {
	var actions []*value.Node
	for _, config := range f.each("configs") {
		own := map[string]bool{}
		for _, action := range config.get("actions").Elements() {
			if !own[action.Str] {
				actions, own[action.Str] = append(actions, action), true
			}
		}
	}
	f.distinct("configs", "action", actions)
}

func softwareDeployment(f fields) {
	name, ok := f.text("server")
	if server, _ := f.Sibling(name); ok && server != nil {
		if format := server.Get("user_data_format"); format.Truthy() && format.Str != "SOFTWARE_CONFIG" {
			f.failf("server", "needs a server whose user_data_format is SOFTWARE_CONFIG")
		}
	}
}
