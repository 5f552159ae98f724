package validatecmd

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/heatgen/lint"
	"github.com/stoker-k8s/stoker/heatgen/schema"
	"github.com/stoker-k8s/stoker/internal/suggest"
)

func inputFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "environment", Aliases: []string{"e"}, Usage: "read the environment `FILE`; later ones win"},
		&cli.StringSliceFlag{Name: "parameter", Aliases: []string{"P"}, Usage: "give a parameter a value, as `KEY=VALUE`"},
	}
}

// readInputs returns the environments and parameters of the flags.
func readInputs(cmd *cli.Command) (lint.Paths, error) {
	paths := lint.Paths{Environments: cmd.StringSlice("environment")}
	for _, path := range paths.Environments {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return paths, console.Usagef("there is no environment file %s", path)
		}
	}
	var err error
	paths.Parameters, err = ParseParameters(cmd.StringSlice("parameter"))
	return paths, err
}

// ParseParameters reads KEY=VALUE flags. As with the openstack client, a repeated key makes a list.
func ParseParameters(flags []string) (map[string]any, error) {
	lists := map[string][]string{}
	for i, flag := range flags {
		key, value, ok := strings.Cut(flag, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			// The text may be a secret.
			return nil, console.Usagef("--parameter number %d is not of the form KEY=VALUE", i+1)
		}
		lists[key] = append(lists[key], value)
	}
	parameters := map[string]any{}
	for key, values := range lists {
		if parameters[key] = values; len(values) == 1 {
			parameters[key] = values[0]
		}
	}
	return parameters, nil
}

// CheckFlags returns the flags that [CheckOptions] reads.
func CheckFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "disable", Usage: "turn off the `RULE`s, separated by commas"},
		&cli.BoolFlag{Name: "cloud-schemas", Usage: "use the cloud's resource types in place of the built-in ones"},
	}
}

// CheckOptions reads the flags of [CheckFlags]. It asks the cloud only under --cloud-schemas.
func CheckOptions(ctx context.Context, cmd *cli.Command) (opts lint.Options, err error) {
	if opts.Disable, err = disabledRules(cmd.StringSlice("disable")); err != nil || !cmd.Bool("cloud-schemas") {
		return opts, err
	}
	session, err := console.From(cmd).Session(ctx)
	if err != nil {
		return opts, err
	}
	client, err := heat.New(session)
	if err != nil {
		return opts, err
	}
	answers, err := client.ResourceTypeSchemas(ctx)
	if err != nil {
		return opts, err
	}
	opts.Schemas, err = schema.FromCloud(answers)
	return opts, err
}

func disabledRules(flags []string) ([]string, error) {
	essential := map[string]bool{}
	for _, rule := range lint.Rules() {
		essential[rule.Name] = rule.Essential
	}
	names := strings.Fields(strings.ReplaceAll(strings.ToLower(strings.Join(flags, ",")), ",", " "))
	for _, name := range names {
		if isEssential, known := essential[name]; !known {
			return nil, console.Usagef("there is no rule %q%s", name, suggest.Hint(name, slices.Collect(maps.Keys(essential))))
		} else if isEssential {
			return nil, console.Usagef("rule %q cannot be turned off, because nothing can be checked after it", name)
		}
	}
	return names, nil
}

// choose returns what the flag --format selects.
func choose[T any](cmd *cli.Command, formats map[string]T) (T, error) {
	chosen, ok := formats[cmd.String("format")]
	if !ok {
		return chosen, console.Usagef("there is no format %q; use one of %s",
			cmd.String("format"), strings.Join(slices.Sorted(maps.Keys(formats)), ", "))
	}
	return chosen, nil
}
