package main

import (
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/clustercmd"
	"github.com/stoker-k8s/stoker/cmd/stoker/internal/labelcmd"
	"github.com/stoker-k8s/stoker/cmd/stoker/internal/rendercmd"
	"github.com/stoker-k8s/stoker/cmd/stoker/internal/stackcmd"
	"github.com/stoker-k8s/stoker/cmd/stoker/internal/templatecmd"
	"github.com/stoker-k8s/stoker/cmd/stoker/internal/validatecmd"
)

// commands lists every command, in the order of the help.
func commands() []*cli.Command {
	return []*cli.Command{
		{Name: "cluster", Usage: "Create and manage clusters", Commands: slices.Concat(
			[]*cli.Command{templatecmd.Command()}, clustercmd.Commands(),
		)},
		clustercmd.CA(),
		labelcmd.Command(),
		{Name: "stack", Usage: "Work with any Heat template", Commands: append(stackcmd.Commands(),
			rendercmd.Render(),
			validatecmd.Validate(),
			validatecmd.Graph(),
		)},
	}
}
