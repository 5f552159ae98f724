package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/internal/suggest"
)

// explainFlagError rewords the library's complaints, which it offers only as text.
func explainFlagError(_ context.Context, cmd *cli.Command, err error, _ bool) error {
	message := err.Error()
	if name, unknown := strings.CutPrefix(message, "flag provided but not defined: -"); unknown {
		message = "unknown flag " + dashed(name) + flagHint(cmd, name)
	} else if value, rest, invalid := strings.Cut(message, " for flag -"); invalid {
		name, reason, _ := strings.Cut(rest, ": ")
		if strings.HasPrefix(reason, "strconv.Parse") && strings.Contains(strings.ToLower(reason), "int:") {
			reason = "not a whole number in range"
		}
		message = fmt.Sprintf("%s for %s: %s", value, dashed(name), reason)
	} else if names, missing := strings.CutPrefix(message, "Required flag"); missing {
		names = strings.Trim(strings.TrimSuffix(strings.TrimPrefix(names, "s"), "not set"), ` "`)
		message = "missing --" + strings.ReplaceAll(names, ", ", ", --")
	}
	return &usageError{error: errors.New(message), command: cmd.FullName()}
}

func flagHint(cmd *cli.Command, typed string) string {
	var names []string
	for _, flag := range slices.Concat(cmd.VisibleFlags(), cmd.VisiblePersistentFlags()) {
		names = append(names, flag.Names()[0])
	}
	meant := suggest.Closest(typed, names)
	// The openstack client takes abbreviations.
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, typed) }); i >= 0 {
		meant = names[i]
	}
	if meant == "" {
		return ""
	}
	return "; did you mean " + dashed(meant) + "?"
}

// libraryFlagHelp gives a flag's line of help, with a tab before the description.
var libraryFlagHelp = cli.FlagStringer

// flagHelp names a flag's value once. The library repeats it for each alias, and all of that again if the flag repeats.
func flagHelp(flag cli.Flag) string {
	synopsis, description, _ := strings.Cut(libraryFlagHelp(flag), "\t")
	synopsis, _, repeats := strings.Cut(synopsis, " [ ")
	if first, _, hasAlias := strings.Cut(synopsis, ", -"); hasAlias {
		if _, value, ok := strings.Cut(first, " "); ok {
			synopsis = strings.ReplaceAll(synopsis, " "+value+", -", ", -")
		}
	}
	if repeats {
		description += " (repeatable)"
	}
	return synopsis + "\t" + description
}

func dashed(flag string) string {
	if len(flag) == 1 {
		return "-" + flag
	}
	return "--" + flag
}

// oneOf validates a flag that takes one of some words, in any letter case.
func oneOf(words ...string) func(string) error {
	return func(value string) error {
		if !slices.Contains(words, strings.ToLower(value)) {
			return fmt.Errorf("choose from %s%s", strings.Join(words, ", "), suggest.Hint(value, words))
		}
		return nil
	}
}

// Toggle reads a pair of opposite flags such as --floating-ip-enabled and --floating-ip-disabled.
// It returns nil if neither is given.
func Toggle(cmd *cli.Command, on, off string) (*bool, error) {
	switch {
	case cmd.IsSet(on) && cmd.IsSet(off):
		return nil, Usagef("--%s and --%s exclude each other", on, off)
	case cmd.IsSet(on):
		return new(cmd.Bool(on)), nil
	case cmd.IsSet(off):
		return new(!cmd.Bool(off)), nil
	}
	return nil, nil
}
