package openstack

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// ClusterTag marks a cluster's stack.
const ClusterTag = "stoker-cluster"

// Heat lists stacks with their tags but without their parameters, so the tags repeat what `cluster list` shows.
const (
	uuidTag    = "stoker-uuid="
	mastersTag = "stoker-masters="
	nodesTag   = "stoker-nodes="
	// A tag holds 80 characters and no comma, so a key pair's name is escaped and cut into numbered pieces.
	keypairTag       = "stoker-keypair-%d="
	keypairPieceSize = 56
)

func tagsOf(c *spec.Cluster) []string {
	tags := []string{
		ClusterTag,
		uuidTag + c.UUID,
		mastersTag + strconv.Itoa(len(c.Masters().Nodes)),
		nodesTag + strconv.Itoa(len(c.Workers().Nodes)),
	}
	for i, piece := range slices.Collect(slices.Chunk([]byte(url.QueryEscape(c.Keypair)), keypairPieceSize)) {
		tags = append(tags, fmt.Sprintf(keypairTag, i)+string(piece))
	}
	return tags
}

// summaryOf leaves a field empty if someone has taken its tag off.
func summaryOf(stack heat.Stack) driver.Summary {
	summary := driver.Summary{UUID: tagValue(stack, uuidTag), Name: stack.Name, Status: driver.Status(stack.Status)}
	summary.MasterCount, _ = strconv.Atoi(tagValue(stack, mastersTag))
	summary.NodeCount, _ = strconv.Atoi(tagValue(stack, nodesTag))
	var keypair strings.Builder
	for i := range stack.Tags {
		keypair.WriteString(tagValue(stack, fmt.Sprintf(keypairTag, i)))
	}
	summary.Keypair, _ = url.QueryUnescape(keypair.String())
	return summary
}

func tagValue(stack heat.Stack, prefix string) string {
	for _, tag := range stack.Tags {
		if value, ok := strings.CutPrefix(tag, prefix); ok {
			return value
		}
	}
	return ""
}
