package console_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/urfave/cli/v3"
	"gopkg.in/yaml.v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
)

// run runs `stoker group do ARGS`, with the given action.
func run(ctx context.Context, action cli.ActionFunc, args string) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	do := &cli.Command{
		Name: "do", ArgsUsage: "NAME [OTHER]", Action: action,
		Flags: append(console.ListFlags(), &cli.StringSliceFlag{Name: "labels"}),
	}
	env := &console.Env{Stdout: &out, Stderr: &errOut}
	code = env.Run(ctx, "v1", []*cli.Command{{Name: "group", Commands: []*cli.Command{do}}}, strings.Fields(args))
	return code, out.String(), errOut.String()
}

func TestExitCodes(t *testing.T) {
	for _, test := range []struct {
		err    error
		code   int
		stderr string
	}{
		{nil, 0, ""},
		{errors.Join(errors.New("a\n  advice"), errors.New("b\x1b[2J")), 1, "stoker: a\n  advice\nstoker: b\\u001b[2J\n"},
		{fmt.Errorf("quietly: %w", console.ErrReported), 1, ""},
		{console.Usagef("wrong"), 2, "stoker: wrong\n  see `stoker group do --help`\n"},
	} {
		code, stdout, stderr := run(t.Context(), func(context.Context, *cli.Command) error { return test.err }, "group do x")
		if code != test.code || stdout != "" || stderr != test.stderr {
			t.Errorf("%v: exit %d, stdout %q, stderr %q", test.err, code, stdout, stderr)
		}
	}
}

func TestInterrupt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	code, _, stderr := run(ctx, func(ctx context.Context, _ *cli.Command) error { return ctx.Err() }, "group do x")
	if code != 1 || stderr != "stoker: interrupted\n" {
		t.Errorf("exit %d, stderr %q", code, stderr)
	}
}

func TestFlagsAndArgumentsInAnyOrder(t *testing.T) {
	echo := func(_ context.Context, cmd *cli.Command) error {
		env := console.From(cmd)
		env.Logger().Debug("logged")
		env.Printf("%q %q %s", cmd.Args().Slice(), cmd.StringSlice("labels"), cmd.String("os-cloud"))
		return nil
	}
	for _, args := range []string{
		"group do help coe --labels a=1,b=2 --labels c=3 --os-cloud coe --debug",
		"--os-cloud coe --debug coe group do --labels a=1,b=2 help --labels=c=3 coe",
		"coe group --debug do help --os-cloud=coe --labels a=1,b=2 coe --labels c=3",
	} {
		code, stdout, stderr := run(t.Context(), echo, args)
		if code != 0 || stdout != `["help" "coe"] ["a=1,b=2" "c=3"] coe` || !strings.Contains(stderr, "msg=logged") {
			t.Errorf("%s: exit %d, stdout %q, stderr %q", args, code, stdout, stderr)
		}
	}
}

func printList(t *testing.T, flags string, rows ...[]any) string {
	t.Helper()
	code, stdout, stderr := run(t.Context(), func(_ context.Context, cmd *cli.Command) error {
		return console.PrintList(cmd, []string{"name", "count", "extra"}, rows)
	}, "group do x "+flags)
	if code != 0 {
		t.Fatal(stderr)
	}
	return stdout
}

func TestListFormats(t *testing.T) {
	rows := [][]any{{"web", 10, []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}}, {"no", 9, nil}}
	for flags, want := range map[string]string{
		"": `+------+-------+------------------+
| name | count | extra            |
+------+-------+------------------+
| web  | 10    | ['192.0.2.0/24'] |
| no   | 9     | None             |
+------+-------+------------------+
`,
		"-f value":                           "web 10 ['192.0.2.0/24']\nno 9 None\n",
		"-f value -c COUNT -c name":          "web 10\nno 9\n",
		"-f value -c name --sort-key count":  "no\nweb\n",
		"-f csv":                             "\"name\",\"count\",\"extra\"\n\"web\",10,\"['192.0.2.0/24']\"\n\"no\",9,\"\"\n",
		"-f yaml --sort-dir desc --limit 1":  "- name: \"no\"\n  count: 9\n  extra: null\n",
		"-f JSON -c name -c count --limit 1": "[\n  {\n    \"name\": \"web\",\n    \"count\": 10\n  }\n]\n",
	} {
		if diff := cmp.Diff(want, printList(t, flags, rows...)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", flags, diff)
		}
	}
	for flags, want := range map[string]string{"-f json": "[]\n", "-f yaml": "[]\n", "-f value": ""} {
		if got := printList(t, flags); got != want {
			t.Errorf("an empty list with %s is %q", flags, got)
		}
	}
}

func TestCSVCellsStayText(t *testing.T) {
	got := printList(t, "-f csv", []any{`=HYPERLINK("x")`, -1, "\t@sum,\nb"})
	if want := "\"name\",\"count\",\"extra\"\n\"'=HYPERLINK(\"\"x\"\")\",-1,\"' @sum,\nb\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestControlCharactersNeverReachTheTerminal(t *testing.T) {
	const hostile = "a\x1b[2J\r\x07\x7f\u009b\u202e\tb"
	row := []any{hostile, 1, map[string]string{hostile: hostile}}
	for format, decode := range map[string]func([]byte, any) error{"table": nil, "value": nil, "csv": nil, "json": json.Unmarshal, "yaml": yaml.Unmarshal} {
		out := printList(t, "-f "+format, row)
		if strings.ContainsAny(out, "\x1b\r\x07\x7f\u009b\u202e") {
			t.Errorf("%s: %q", format, out)
		}
		var back []struct{ Name string }
		if decode != nil && (decode([]byte(out), &back) != nil || back[0].Name != hostile) {
			t.Errorf("%s changes the value: %q", format, out)
		}
	}
}
