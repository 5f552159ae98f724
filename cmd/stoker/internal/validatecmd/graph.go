package validatecmd

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/heatgen/lint"
)

// Graph returns the command "stack graph".
func Graph() *cli.Command {
	return &cli.Command{
		Name:      "graph",
		Usage:     "Draw the dependencies between the resources of a HOT template",
		ArgsUsage: "FILE",
		Description: "An arrow points from a resource to one that it needs. A dashed box is a resource whose condition is open.\n" +
			"A template with errors is drawn as far as it can be, and exits 1.",
		DisableSliceFlagSeparator: true,
		Flags: append(inputFlags(),
			&cli.StringFlag{Name: "format", Aliases: []string{"f"}, Value: "mermaid", Usage: "draw in `FORMAT`: mermaid or dot"}),
		Action: graph,
	}
}

func graph(_ context.Context, cmd *cli.Command) error {
	env := console.From(cmd)
	draw, err := choose(cmd, map[string]func([]lint.Node) string{"mermaid": mermaid, "dot": dot})
	if err != nil {
		return err
	}
	paths, err := readInputs(cmd)
	if err != nil {
		return err
	}
	paths.Template = cmd.Args().First()
	if info, err := os.Stat(paths.Template); cmd.NArg() != 1 || err != nil || info.IsDir() {
		return console.Usagef("name one template file")
	}
	nodes, findings, err := lint.Graph(paths, lint.Options{})
	if err != nil {
		return err
	}
	if len(nodes) > 0 || findings.Valid() {
		env.Printf("%s", draw(nodes))
	}
	if findings.Valid() {
		return nil
	}
	if err := WriteText(env.Stderr, slices.DeleteFunc(findings, func(f lint.Finding) bool { return f.Severity != lint.Error })); err != nil {
		return err
	}
	return console.ErrReported
}

// mermaid numbers its boxes, because a resource's name may be anything, a keyword included.
func mermaid(nodes []lint.Node) string {
	var out strings.Builder
	out.WriteString("flowchart LR\n")
	numbers := map[string]int{}
	for i, node := range nodes {
		numbers[node.Name] = i
		fmt.Fprintf(&out, "  r%d[\"%s<br>%s\"]\n", i, mermaidText(node.Name), mermaidText(node.Type))
		if node.Conditional {
			fmt.Fprintf(&out, "  style r%d stroke-dasharray: 5 5\n", i)
		}
	}
	for i, node := range nodes {
		for _, name := range node.DependsOn {
			fmt.Fprintf(&out, "  r%d --> r%d\n", i, numbers[name])
		}
	}
	return out.String()
}

func mermaidText(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" _-.:/", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}

func dot(nodes []lint.Node) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	var out strings.Builder
	out.WriteString("digraph stack {\n  rankdir=LR;\n  node [shape=box];\n")
	for _, node := range nodes {
		style := ""
		if node.Conditional {
			style = ", style=dashed"
		}
		fmt.Fprintf(&out, "  \"%s\" [label=\"%s\"%s];\n", escape(node.Name), escape(node.Name+"\n"+node.Type), style)
		for _, name := range node.DependsOn {
			fmt.Fprintf(&out, "  \"%s\" -> \"%s\";\n", escape(node.Name), escape(name))
		}
	}
	out.WriteString("}\n")
	return out.String()
}
