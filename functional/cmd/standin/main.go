// Command standin answers for the lab's servers that do not boot. up.sh starts it.
package main

import (
	"context"
	"log"

	"github.com/stoker-k8s/stoker/functional/internal/standin"
)

func main() {
	if err := standin.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
}
