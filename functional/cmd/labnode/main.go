//go:build linux

// Command labnode boots a node from a user data file without OpenStack, and enters or removes nodes.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/netip"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/stoker-k8s/stoker/functional/internal/machine"
	"github.com/stoker-k8s/stoker/functional/internal/vnet"
)

const usage = `usage: labnode boot [-address 10.0.0.11] [-distro ubuntu|flatcar] [-publish PORT]... NAME USER-DATA
           boots a node on 10.0.0.0/24, and removes it again when interrupted
       labnode exec NAME COMMAND...
           runs a command in a node; the node of a Nova server is named nova-ID
       labnode clean
           removes every node and namespace of the lab, but not the disks of Nova's servers`

func main() {
	log.SetFlags(0)
	syscall.Umask(0o022)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if exit := new(exec.ExitError); errors.As(err, &exit) && os.Args[1] == "exec" {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string) error {
	switch {
	case len(args) > 2 && args[0] == "boot":
		return boot(ctx, args[1:])
	case len(args) > 2 && args[0] == "exec":
		cmd := machine.Machine(args[1]).Command(ctx, args[2:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		return cmd.Run()
	case len(args) == 1 && args[0] == "clean":
		return machine.Halt("")
	}
	return errors.New(usage)
}

func boot(ctx context.Context, args []string) (err error) {
	port := vnet.Port{Switch: vnet.Switch{Name: "manual", Gateway: netip.MustParsePrefix("10.0.0.1/24")}}
	var published []uint16
	flags := flag.NewFlagSet("boot", flag.ExitOnError)
	flags.TextVar(&port.Address, "address", netip.MustParseAddr("10.0.0.11"), "the node's address")
	distro := flags.String("distro", "ubuntu", "ubuntu for cloud-init, or flatcar for Ignition")
	flags.Func("publish", "a port of the host's 127.0.0.1 that the node gets on its own", func(text string) error {
		number, err := strconv.ParseUint(text, 10, 16)
		published = append(published, uint16(number))
		return err
	})
	if flags.Parse(args) != nil || flags.NArg() != 2 {
		return errors.New(usage)
	}
	port.Name = flags.Arg(0)
	node := machine.Machine(port.Name)
	if node.Running() {
		return fmt.Errorf("the node %s runs already", node)
	}
	userData, err := os.ReadFile(flags.Arg(1))
	if err != nil {
		return err
	}

	if err := node.Remove(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, node.PowerOff(), port.Unplug()) }()
	if err := port.Plug(); err != nil {
		return err
	}
	for _, number := range published {
		if _, err := port.Publish(number); err != nil {
			return err
		}
	}
	if err := node.Boot(machine.Instance{ID: port.Name, Hostname: port.Name, Distro: *distro, UserData: userData}, port); err != nil {
		return err // the disk stays, for its console.log
	}
	log.Printf("%s runs at %s", node, port.Address)
	<-ctx.Done()
	return node.Remove()
}
