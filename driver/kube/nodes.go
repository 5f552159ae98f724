package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/stoker-k8s/stoker/fragments"
)

// object is a node or a pod.
type object struct {
	Metadata struct {
		Name        string
		Annotations map[string]string
	}
	Status struct {
		Conditions []struct{ Type, Status, Message string }
	}
}

// list reads version 0, which the API server serves from its cache even while etcd is down.
func (c *client) list(ctx context.Context, path, selector string) ([]object, error) {
	body, err := c.get(ctx, "/api/v1/"+path+"?resourceVersion=0&labelSelector="+url.QueryEscape(selector))
	if err != nil {
		return nil, err
	}
	var list struct{ Items []object }
	if err := json.Unmarshal(body, &list); err != nil {
		return nil, fmt.Errorf("the answer is not a list of %s: %w", path, err)
	}
	return list.Items, nil
}

// etcdPodsDown names the members that are not ready. If pods cannot be listed, nor can nodes, which the report says.
func (c *client) etcdPodsDown(ctx context.Context) (down []string) {
	pods, _ := c.list(ctx, "namespaces/kube-system/pods", "tier=control-plane,component=etcd")
	for _, pod := range pods {
		if !pod.ready().OK {
			down = append(down, oneLine(pod.Metadata.Name))
		}
	}
	return down
}

func (c *client) nodes(ctx context.Context) ([]Node, error) {
	items, err := c.list(ctx, "nodes", "")
	if err != nil {
		return nil, err
	}
	nodes := make([]Node, len(items))
	for i, item := range items {
		nodes[i] = Node{Name: oneLine(item.Metadata.Name), Ready: item.ready()}
		if at, err := time.Parse(time.RFC3339, item.Metadata.Annotations[fragments.ExpiryAnnotation]); err == nil {
			c.noteExpiry("a certificate on "+nodes[i].Name, at)
		}
	}
	return nodes, nil
}

func (n object) ready() Check {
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
