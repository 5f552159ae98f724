package openstack

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/keymanager/v1/acls"
	"github.com/gophercloud/gophercloud/v2/openstack/keymanager/v1/secrets"

	"github.com/stoker-k8s/stoker/driver"
	"github.com/stoker-k8s/stoker/driver/openstack/heat"
	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/templates/hot"
	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

const barbican = "key-manager"

// secretName includes the region, because regions may share a Barbican and still have clusters of one name.
func (b *Backend) secretName(cluster string) string {
	return fmt.Sprintf("stoker/%s/%s/ca", b.session.Region(), cluster)
}

// barbicanError adds the usual cause to a refusal.
func barbicanError(action string, err error) error {
	if gophercloud.ResponseCodeIs(err, http.StatusForbidden) {
		return fmt.Errorf("%s: %w\n  under Barbican's older policy this needs the role \"creator\" in the project", action, err)
	}
	return fmt.Errorf("%s: %w", action, err)
}

func (b *Backend) storeKeys(ctx context.Context, cluster string, keys *pki.Bundle) (id string, err error) {
	client, err := b.session.Client(barbican)
	if err != nil {
		return "", err
	}
	secret, err := secrets.Create(ctx, client, secrets.CreateOpts{
		Name: b.secretName(cluster), SecretType: secrets.OpaqueSecret,
		Payload: string(keys.Marshal()), PayloadContentType: "text/plain",
	}).Extract()
	if err != nil {
		return "", barbicanError("store the cluster's CAs", err)
	}
	return path.Base(secret.SecretRef), nil
}

// storedKeys returns the ids of all secrets under a cluster's name. A create that was cut off leaves a spare one.
func (b *Backend) storedKeys(ctx context.Context, cluster string) ([]string, error) {
	client, err := b.session.Client(barbican)
	if err != nil {
		return nil, err
	}
	name := b.secretName(cluster)
	pages, err := secrets.List(client, secrets.ListOpts{Name: name, Limit: 100}).AllPages(ctx)
	if err != nil {
		return nil, barbicanError("look for the secret "+name, err)
	}
	found, err := secrets.ExtractSecrets(pages)
	var ids []string
	for _, secret := range found {
		if secret.Name == name { // Barbican reads "_" in a name as a wildcard.
			ids = append(ids, path.Base(secret.SecretRef))
		}
	}
	return ids, err
}

// keysURL is where masters fetch the CAs.
func (b *Backend) keysURL(id string) (string, error) {
	endpoint, err := b.session.PublicURL(barbican)
	return strings.TrimSuffix(endpoint, "v1/") + "v1/secrets/" + id + "/payload", err
}

// Keys reads the cluster's CAs from Barbican, or from the stack on a cloud without it.
func (b *Backend) Keys(ctx context.Context, r *driver.Record) (*pki.Bundle, error) {
	read := b.keysFromBarbican
	if r.Spec.Cloud.KeysInStack {
		read = b.keysFromStack
	}
	data, err := read(ctx, r)
	if err != nil {
		return nil, barbicanError("read the CAs of cluster "+r.Spec.Name, err)
	}
	return pki.Unmarshal(data)
}

func (b *Backend) keysFromBarbican(ctx context.Context, r *driver.Record) ([]byte, error) {
	client, err := b.session.Client(barbican)
	if err != nil {
		return nil, err
	}
	return secrets.GetPayload(ctx, client, r.Spec.Cloud.KeysRef, nil).Extract()
}

func (b *Backend) keysFromStack(ctx context.Context, r *driver.Record) ([]byte, error) {
	value, err := b.heat.ResourceAttribute(ctx, stackOf(r), hot.KeysResource, "value")
	if err != nil {
		return nil, err
	}
	encoded, _ := value.(string)
	if encoded == "" {
		return nil, errors.New("the stack does not hold them yet")
	}
	return base64.StdEncoding.DecodeString(encoded)
}

// bootsMasters reports whether the latest operation has masters that fetch the CAs from Barbican.
func bootsMasters(c *spec.Cluster) bool {
	return !c.Cloud.KeysInStack && slices.ContainsFunc(c.Masters().Nodes, c.Booting)
}

// HandOverKeys lets the Keystone user behind the masters' wait condition handle read the CAs.
// That user has no role in the project, so its token opens this one secret and nothing else.
func (b *Backend) HandOverKeys(ctx context.Context, r *driver.Record) (bool, error) {
	reported := !r.Status.InProgress() && label.WaitForNodes.Get(r.Spec.Labels)
	if !bootsMasters(r.Spec) || reported {
		return true, nil
	}
	handle, err := b.heat.Resource(ctx, stackOf(r), hot.HandleName(spec.Master, r.Spec.Operation.Generation))
	if errors.Is(err, heat.ErrNotFound) || (err == nil && handle.PhysicalID == "") {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := b.setKeyReaders(ctx, r.Spec, []string{handle.PhysicalID}); err != nil {
		return false, barbicanError("let the masters read the cluster's CAs", err)
	}
	return true, nil
}

// setKeyReaders names the users outside the project who may read the CAs.
func (b *Backend) setKeyReaders(ctx context.Context, c *spec.Cluster, users []string) error {
	client, err := b.session.Client(barbican)
	if err != nil {
		return err
	}
	return acls.UpdateSecretACL(ctx, client, c.Cloud.KeysRef, acls.SetOpts{{Type: "read", Users: &users}}).Err
}
