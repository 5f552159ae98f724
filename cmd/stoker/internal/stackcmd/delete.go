package stackcmd

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
)

func remove() *cli.Command {
	return &cli.Command{
		Name: "delete", Usage: "Delete stacks and their resources", ArgsUsage: "STACK...",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask on a terminal"}, waitFlag()},
		Action: runDelete,
	}
}

// runDelete goes on after a stack that fails, as the openstack client does.
func runDelete(ctx context.Context, cmd *cli.Command) error {
	stacks, err := connect(ctx, cmd)
	if err != nil {
		return err
	}
	var (
		found    []heat.Stack
		problems []error
	)
	for _, name := range cmd.Args().Slice() {
		if stack, err := stacks.FindToChange(ctx, name, "delete"); err != nil {
			problems = append(problems, err)
		} else if !slices.ContainsFunc(found, func(s heat.Stack) bool { return s.ID == stack.ID }) {
			found = append(found, stack)
		}
	}
	if len(found) > 0 && !confirmed(ctx, cmd, found) {
		return errors.Join(append(problems, errors.New("nothing was deleted"))...)
	}
	found = slices.DeleteFunc(found, func(stack heat.Stack) bool {
		err := stacks.Delete(ctx, stack)
		problems = append(problems, err)
		return err != nil
	})
	for _, stack := range found {
		if !cmd.Bool("wait") {
			_, _ = fmt.Fprintf(console.From(cmd).Stderr, "Deleting stack %s\n", console.Clean(stack.Name))
			continue
		}
		_, err := wait(ctx, cmd, stacks, stack, "DELETE")
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func confirmed(ctx context.Context, cmd *cli.Command, stacks []heat.Stack) bool {
	env := console.From(cmd)
	stdin, ok := env.Stdin.(*os.File)
	if cmd.Bool("yes") || !ok || !term.IsTerminal(int(stdin.Fd())) {
		return true
	}
	names := make([]string, len(stacks))
	for i, stack := range stacks {
		names[i] = stack.Name
	}
	_, _ = fmt.Fprintf(env.Stderr, "Delete %s, with all resources? [y/N] ", console.Clean(strings.Join(names, ", ")))
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case word := <-answer:
		return word == "y" || word == "yes"
	case <-ctx.Done():
		return false
	}
}
