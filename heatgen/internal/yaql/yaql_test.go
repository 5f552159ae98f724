package yaql_test

import (
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/internal/yaql"
)

func TestCheck(t *testing.T) {
	for expression, valid := range map[string]bool{
		`$.data.items().where($[1] != null and not $[0] in ['a', "b\""]).len() mod 2 >= -1.5`: true,
		`let(x => 1) -> switch($x =~ '^a' => {k => [1, 2]}, true => $?.y)`:                    true,
		"f(, `raw`)":   true,
		``:             false,
		`$.a ==  1`:    false,
		`f(1,)`:        false,
		`f (1)`:        false,
		`f(a => 1, 2)`: false,
		`$.a.b(`:       false,
		`'open`:        false,
		`$.__class__`:  false,
		`a && b`:       false,
	} {
		if err := yaql.Check(expression); (err == nil) != valid {
			t.Errorf("%s: got %v, want valid to be %v", expression, err, valid)
		}
	}
}
