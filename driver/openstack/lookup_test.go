package openstack

import (
	"fmt"
	"testing"
)

func TestChoose(t *testing.T) {
	things := [][2]string{{"1", "public"}, {"2", "twin"}, {"3", "twin"}, {"4", "1"}}
	for wanted, want := range map[string]string{
		"public": "1 <nil>",
		"1":      "1 <nil>", // An id beats a name.
		"twin":   ` net: 2 networks are named "twin"; use one of the ids 2, 3`,
		"pubic":  ` net: the project sees no network "pubic"; did you mean "public"?`,
	} {
		thing, err := choose("net", "network", wanted, things, func(thing [2]string) (string, string) { return thing[0], thing[1] })
		if got := fmt.Sprint(thing[0], " ", err); got != want {
			t.Errorf("%s: got %q, want %q", wanted, got, want)
		}
	}
}

func TestOutputsOfAHalfBuiltStack(t *testing.T) {
	for output, want := range map[any]string{nil: "", "https://:6443": "", "https://None:6443": "", "https://10.0.0.2:6443": "https://10.0.0.2:6443"} {
		if got := outputURL(output); got != want {
			t.Errorf("outputURL(%v) = %q, want %q", output, got, want)
		}
	}
	if got := fmt.Sprint(outputList([]any{nil, "10.0.0.5", ""})); got != "[10.0.0.5]" {
		t.Errorf("got %s", got)
	}
}
