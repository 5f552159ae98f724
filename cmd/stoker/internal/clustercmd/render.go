package clustercmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver/openstack"
	"github.com/stoker-k8s/stoker/templates/node"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

func renderCommand() *cli.Command {
	return &cli.Command{
		Name: "render", Usage: "Write a cluster's templates and user data, without a cloud", ArgsUsage: "NAME",
		Flags:  append(requestFlags(), &cli.StringFlag{Name: "output-dir", Required: true, Usage: "`DIR` for the files"}),
		Action: render,
	}
}

func render(ctx context.Context, cmd *cli.Command) error {
	cluster, err := requestedCluster(ctx, cmd)
	if err != nil {
		return err
	}
	env := console.From(cmd)
	env.Warn(node.Warnings(cluster)...)
	if !cluster.SubnetKnown() {
		env.Warn(fmt.Sprintf("the range of subnet %q is not known without the cloud, so %s stands for it; the label %s names another",
			cluster.FixedSubnet, cluster.SubnetCIDR(), label.FixedSubnetCIDR.Name))
	}
	files, err := openstack.Render(cluster)
	if err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(cmd.String("output-dir"), filepath.FromSlash(file.Path))
		if err := writeFile(path, file.Content, 0o644); err != nil {
			return err
		}
		env.Printf("%s\n", path)
	}
	return nil
}

// writeFile puts a whole file in place or none, and makes its folder.
func writeFile(path string, content []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, mode, renameio.WithStaticPermissions(mode))
}
