package clustercmd

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver"
)

// printPlan writes the plan for people, or as a record when -f or -c asks for one.
func printPlan(cmd *cli.Command, plan driver.Plan) error {
	if !cmd.IsSet("format") && !cmd.IsSet("column") {
		describePlan(console.From(cmd).Stdout, plan)
		return nil
	}
	return console.PrintRecord(cmd, []console.Field{
		{Name: "operation", Value: plan.Operation},
		{Name: "cluster", Value: plan.Cluster},
		{Name: "settings", Value: plan.Settings},
		{Name: "allowed_cidrs", Value: plan.AllowedCIDRs},
		{Name: "add_servers", Value: plan.AddServers},
		{Name: "delete_servers", Value: plan.DeleteServers},
	})
}

func describePlan(w io.Writer, plan driver.Plan) {
	lines := []string{fmt.Sprintf("Plan: %s cluster %s", plan.Operation, plan.Cluster)}
	for _, setting := range plan.Settings {
		lines = append(lines, fmt.Sprintf("~ %s: %s -> %s", setting.Field, cmp.Or(setting.Old, "(unset)"), cmp.Or(setting.New, "(unset)")))
	}
	for _, name := range plan.AddServers {
		lines = append(lines, "+ server "+name)
	}
	for _, name := range plan.DeleteServers {
		lines = append(lines, "- server "+name)
	}
	if len(plan.AddServers)+len(plan.DeleteServers) == 0 {
		lines = append(lines, "no server is added, replaced or deleted")
	}
	switch {
	case plan.AllowedCIDRs == nil:
	case len(plan.AllowedCIDRs) == 0:
		lines = append(lines, "the API admits every address")
	default:
		lines = append(lines, "the API admits "+strings.Join(plan.AllowedCIDRs, ", ")+" (the list and the cluster's subnet)")
	}
	_, _ = fmt.Fprintln(w, console.Clean(strings.Join(lines, "\n  ")))
}
