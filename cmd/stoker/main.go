// Command stoker builds and runs Kubernetes clusters as Heat stacks.
package main

import (
	"os"

	"github.com/stoker-k8s/stoker/cmd/stoker/internal/console"
)

// version is set by the linker in a release build.
var version string

func main() {
	os.Exit(console.Main(version, commands()))
}
