//go:build functional

package functional

import (
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
	"github.com/stoker-k8s/stoker/heatgen"
)

func TestHeatReadsBackWhatHeatgenWrote(t *testing.T) {
	pieces := []string{
		"", " ", "n", "Yes", "off", "null", "~", "=", "<<", "---", "007", "0x1F", "1_000", "1:30", "1e3", ".5", ".inf", "2024-01-02",
		": ", " #", ",", "?", "- ", "*a", "&a", "!a", "%", "@", "|", "[", "{", "'", `"`, `\`, "\r\n", "\t", "\u0085", "\u2028", "\ufeff", "😀", "word", "line\n",
	}
	template, want := heatgen.New(heatgen.Queens, ""), map[string]any{}
	for i, a := range pieces {
		var built heatgen.Seq
		var read []any
		for _, b := range pieces {
			built = append(built, heatgen.Dict{a + b: heatgen.ListJoin("", heatgen.Strs(a+b))}, heatgen.Str(a+b))
			read = append(read, map[string]any{a + b: a + b}, a+b)
		}
		template.AddOutput(strconv.Itoa(i), heatgen.Output{Value: built})
		want[strconv.Itoa(i)] = read
	}
	text, err := template.YAML()
	labtest.Check(t, err)

	heat := labtest.Cloud(t, lab.Member).Heat
	url := applyStack(t, heat, labtest.Name(t, "text"), map[string]any{"template": string(text)})
	var answer struct {
		Stack struct {
			Outputs []struct {
				Key   string `json:"output_key"`
				Value any    `json:"output_value"`
			}
		}
	}
	_, err = heat.Get(t.Context(), url, &answer, nil) //nolint:bodyclose // Get closes it
	labtest.Check(t, err)
	got := map[string]any{}
	for _, output := range answer.Stack.Outputs {
		got[output.Key] = output.Value
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-built +read:\n%s", diff)
	}
}
