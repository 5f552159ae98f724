package yaql_test

import (
	"testing"

	"github.com/stoker-k8s/stoker/heatgen/internal/yaql"
)

func TestParse(t *testing.T) {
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
		if _, err := yaql.Parse(expression); (err == nil) != valid {
			t.Errorf("%s: got %v, want valid to be %v", expression, err, valid)
		}
	}
}

func TestUnknownCall(t *testing.T) {
	for expression, want := range map[string]yaql.Call{
		`$.data.toList().len_()`:    {},
		`def(f, 1) -> f()`:          {},
		`'lenn()'`:                  {},
		`$.data.to_list().len()`:    {Name: "to_list", Reached: true},
		`let(a => 1) -> lenn()`:     {Name: "lenn", Reached: true},
		`lenn() or true`:            {Name: "lenn", Reached: true},
		`$.select(a() or 1).lenn()`: {Name: "lenn", Reached: true},
		`true or lenn()`:            {Name: "lenn"},
		`null?.lenn()`:              {Name: "lenn"},
		`coalesce(1, lenn())`:       {Name: "lenn"},
	} {
		calls, err := yaql.Parse(expression)
		if err != nil {
			t.Errorf("%s: %v", expression, err)
		}
		if got, found := yaql.UnknownCall(calls); got != want || found != (want.Name != "") {
			t.Errorf("%s: got %v and %v, want %v", expression, got, found, want)
		}
	}
}
