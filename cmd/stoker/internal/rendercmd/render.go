// Package rendercmd is `stoker stack render`.
package rendercmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/internal/suggest"
	"github.com/stoker-k8s/stoker/templates/hot"
)

var kinds = map[string]hot.LBKind{"lb-api": hot.API, "lb-etcd": hot.Etcd}

// Render returns the command.
func Render() *cli.Command {
	return &cli.Command{
		Name:      "render",
		Usage:     "Write a load balancer template that can replace Magnum's lb_api.yaml or lb_etcd.yaml",
		ArgsUsage: "lb-api|lb-etcd",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output-dir", Usage: "write the template and its environment file to `DIR` (default: the template to stdout)"},
			&cli.BoolFlag{Name: "environment", Usage: "print the environment file in place of the template"},
		},
		Action: render,
	}
}

func render(_ context.Context, cmd *cli.Command) error {
	name := cmd.Args().First()
	kind, known := kinds[name]
	if !known {
		return console.Usagef("unknown template %q: choose lb-api or lb-etcd%s", name, suggest.Hint(name, []string{"lb-api", "lb-etcd"}))
	}
	stack, err := hot.StandaloneLB(kind)
	if err != nil {
		return err
	}
	env, dir := console.From(cmd), cmd.String("output-dir")
	switch {
	case cmd.IsSet("output-dir") && dir == "":
		return console.Usagef("--output-dir is empty")
	case dir != "" && cmd.Bool("environment"):
		return console.Usagef("--environment and --output-dir exclude each other: the directory gets both files")
	case dir != "":
		return write(env, filepath.Join(dir, "lb_"+string(kind)), stack)
	case cmd.Bool("environment"):
		_, err = env.Stdout.Write(stack.Environment)
	default:
		_, err = env.Stdout.Write(stack.Template)
	}
	return err
}

// write saves both files under the given path without its extension, and prints their names.
func write(env *console.Env, base string, stack *hot.Stack) error {
	if err := os.MkdirAll(filepath.Dir(base), 0o755); err != nil {
		return err
	}
	for _, file := range []struct {
		path string
		data []byte
	}{{base + ".yaml", stack.Template}, {base + ".env.yaml", stack.Environment}} {
		if err := renameio.WriteFile(file.path, file.data, 0o644); err != nil {
			return fmt.Errorf("writing %s: %w", file.path, err)
		}
		env.Printf("%s\n", file.path)
	}
	return nil
}
