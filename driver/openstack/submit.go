package openstack

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// stackTimeout outlasts the wait conditions, whose timeout says how many nodes were missing.
func stackTimeout(c *spec.Cluster) time.Duration {
	return time.Duration(c.TimeoutMinutes+1) * time.Minute
}

// Submit creates or updates the cluster's stack. A create first stores the CAs and notes in c where they are.
func (b *Backend) Submit(ctx context.Context, c *spec.Cluster, current *driver.Record, secrets driver.Secrets) error {
	if !c.Cloud.KeysInStack && c.Cloud.KeysRef == "" {
		id, err := b.storeKeys(ctx, c.Name, secrets.Keys)
		if err != nil {
			return err
		}
		c.Cloud.KeysRef = id
	}
	stack, err := build(c)
	if err != nil {
		return err
	}
	if err := b.addSecrets(stack, c, secrets); err != nil {
		return err
	}
	request := heat.Request{
		Name: c.Name, Template: stack.Template, Files: stack.Files, Environment: stack.Environment,
		Parameters: stack.Parameters, Tags: tagsOf(c), Timeout: stackTimeout(c),
	}
	if current != nil {
		if err := b.standInForDeletedImages(ctx, c); err != nil {
			return err
		}
		if err := b.endAbandonedWaits(ctx, current); err != nil {
			return err
		}
		if err := b.mendFailedListeners(ctx, c, current); err != nil {
			return err
		}
		return b.heat.Update(ctx, stackOf(current), request)
	}
	if _, err = b.heat.Create(ctx, request); errors.Is(err, heat.ErrExists) {
		return fmt.Errorf("stack %s: %w", c.Name, driver.ErrExists)
	}
	return err
}

func (b *Backend) addSecrets(stack *hot.Stack, c *spec.Cluster, secrets driver.Secrets) error {
	for _, name := range stack.Secrets {
		var value string
		switch name {
		case hot.ParamJoinCredential:
			value = secrets.JoinCredential
		case hot.ParamKeys:
			value = base64.StdEncoding.EncodeToString(secrets.Keys.NodeKeys())
		case hot.ParamKeysURL:
			var err error
			if value, err = b.keysURL(c.Cloud.KeysRef); err != nil {
				return err
			}
		}
		b.session.Conceal(value)
		stack.Parameters[name] = value
	}
	return nil
}
