package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/stoker-k8s/stoker/fragments"
)

type nodeObject struct {
	Metadata struct {
		Name        string
		Annotations map[string]string
	}
	Status struct {
		Conditions []struct{ Type, Status, Message string }
	}
}

func (c *client) nodes(ctx context.Context) ([]Node, error) {
	// Version 0 is served from the API server's cache, so it answers while etcd does not.
	body, err := c.get(ctx, "/api/v1/nodes?resourceVersion=0")
	if err != nil {
		return nil, err
	}
	var list struct{ Items []nodeObject }
	if err := json.Unmarshal(body, &list); err != nil {
		return nil, fmt.Errorf("the answer is not a list of nodes: %w", err)
	}
	nodes := make([]Node, len(list.Items))
	for i, item := range list.Items {
		nodes[i] = Node{Name: oneLine(item.Metadata.Name), Ready: item.ready()}
		if at, err := time.Parse(time.RFC3339, item.Metadata.Annotations[fragments.ExpiryAnnotation]); err == nil {
			c.noteExpiry("a certificate on "+nodes[i].Name, at)
		}
	}
	return nodes, nil
}

func (n nodeObject) ready() Check {
	for _, condition := range n.Status.Conditions {
		if condition.Type != "Ready" {
			continue
		}
		if condition.Status == "True" {
			return Check{OK: true}
		}
		return Check{Reason: "not ready: " + oneLine(condition.Message)}
	}
	return Check{Reason: "not ready: the kubelet has not reported yet"}
}
