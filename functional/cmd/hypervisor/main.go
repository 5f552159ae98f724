//go:build linux

// Command hypervisor boots the lab's real nodes. `LAB_NODES=real up.sh` starts it.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/stoker-k8s/stoker/functional/internal/hypervisor"
)

func main() {
	syscall.Umask(0o022) // what it writes for a node, the node's users must be able to read
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := hypervisor.Run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}
