package clustercmd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
	"github.com/stoker-k8s/stoker/driver"
)

// adminLifetime is short because Kubernetes cannot revoke a certificate.
const adminLifetime = 24 * time.Hour

func lifetimeFlag(value time.Duration) cli.Flag {
	return &cli.DurationFlag{
		Name: "ttl", Value: value, Usage: "`DURATION` for which the certificate is valid, such as 90m or 720h",
		Validator: func(ttl time.Duration) error {
			if ttl <= 0 {
				return fmt.Errorf("%s is not in the future", ttl)
			}
			return nil
		},
	}
}

func configCommand() *cli.Command {
	return &cli.Command{
		Name: "config", Usage: "Write a kubeconfig with a fresh administrator's certificate", ArgsUsage: "NAME",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "dir", Value: ".", Usage: "`DIR` for the file named config"},
			&cli.BoolFlag{Name: "force", Usage: "overwrite existing files"},
			&cli.BoolFlag{Name: "output-certs", Usage: "also write ca.pem, cert.pem and key.pem"},
			&cli.BoolFlag{Name: "private", Usage: "use the API's private address"},
			&cli.BoolFlag{Name: "use-certificate", Hidden: true}, // What stoker always does.
			lifetimeFlag(adminLifetime),
		},
		Action: withDriver(config),
	}
}

func config(ctx context.Context, cmd *cli.Command, d *driver.Driver) error {
	dir, err := filepath.Abs(cmd.String("dir"))
	if err != nil {
		return err
	}
	access, err := d.Access(ctx, cmd.Args().First(), cmd.Bool("private"))
	if err != nil {
		return err
	}
	admin, err := access.Admin(cmd.Duration("ttl"))
	if err != nil {
		return err
	}
	files := admin.Files
	if !cmd.Bool("output-certs") {
		files = files[:1]
	}
	for _, file := range files {
		path := filepath.Join(dir, file.Path)
		if _, err := os.Lstat(path); err == nil && !cmd.Bool("force") {
			return fmt.Errorf("file %s exists; --force overwrites it", path)
		}
	}
	for _, file := range files {
		if err := writeFile(filepath.Join(dir, file.Path), file.Content, 0o600); err != nil {
			return err
		}
	}

	env := console.From(cmd)
	_, _ = fmt.Fprintf(env.Stderr, "The certificate expires at %s; running this again issues a new one.\n", timestamp(admin.Expiry))
	env.Warn(admin.Warnings...)
	assignment := "export KUBECONFIG="
	if strings.HasSuffix(os.Getenv("SHELL"), "csh") {
		assignment = "setenv KUBECONFIG "
	}
	env.Printf("%s%s\n", assignment, shellWord(filepath.Join(dir, files[0].Path)))
	return nil
}

// shellWord keeps a path text when the output goes to eval.
func shellWord(text string) string {
	if regexp.MustCompile(`^[\w./+-]+$`).MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
