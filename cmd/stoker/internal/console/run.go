package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"
)

// The exit codes.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// ErrReported makes a command exit 1 without a message, once it has printed its own.
var ErrReported = errors.New("the failure has been reported")

// Main runs the process's command line and returns the exit code.
// The first interrupt cancels the command's context, and a second one ends the process.
func Main(version string, commands []*cli.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	cli.FlagStringer = flagHelp
	env := &Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	return env.Run(ctx, version, commands, os.Args[1:])
}

// Run runs one command line, given without the program's name, and returns the exit code.
func (e *Env) Run(ctx context.Context, version string, commands []*cli.Command, args []string) int {
	root := &cli.Command{
		Name:      "stoker",
		Usage:     "Kubernetes clusters as Heat stacks",
		Version:   cmp.Or(version, buildVersion()),
		Commands:  commands,
		Flags:     e.globalFlags(),
		Reader:    e.Stdin,
		Writer:    e.Stdout,
		ErrWriter: e.Stderr,
		Metadata:  map[string]any{envKey: e},
		// The library's own handler would end the process.
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	prepare(root)
	err := root.Run(ctx, append([]string{root.Name}, withoutCOE(args)...))
	return e.finish(ctx, err)
}

func (e *Env) finish(ctx context.Context, err error) int {
	usage, isUsage := errors.AsType[*usageError](err)
	failure, isFailure := errors.AsType[actionError](err)
	switch {
	case err == nil:
		return exitOK
	case isUsage || !isFailure: // What fails before the action is a fault of the command line.
		e.Error(err)
		if isUsage && usage.command != "" {
			fmt.Fprintf(e.Stderr, "  see `%s --help`\n", usage.command)
		}
		return exitUsage
	case errors.Is(err, ErrReported):
	case ctx.Err() != nil && (failure.error == ctx.Err() || failure.error == context.Cause(ctx)): //nolint:errorlint // A wrapped one says more.
		e.Error(errors.New("interrupted"))
	default:
		e.Error(err)
	}
	return exitFailed
}

const backendFlag = "backend"

func (e *Env) globalFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "os-cloud", Usage: "use the entry `NAME` of clouds.yaml (default: $OS_CLOUD, or an openrc's variables)", Destination: &e.cloud},
		&cli.StringFlag{Name: backendFlag, Usage: "`KIND` of cloud", Value: "openstack", Validator: oneOf("openstack", "aws")},
		&cli.BoolFlag{Name: "debug", Usage: "log each request to stderr, without secrets", Destination: &e.debug},
	}
}

// withoutCOE drops `coe` before the command, so that an openstack script works after changing one word.
func withoutCOE(args []string) []string {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "coe":
			return slices.Delete(slices.Clone(args), i, i+1)
		case arg == "--os-cloud" || arg == "--"+backendFlag:
			i++
		case !strings.HasPrefix(arg, "-"):
			return args
		}
	}
	return args
}

// buildVersion is the module's version, which for a build from a checkout names the commit.
func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
