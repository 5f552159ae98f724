package openstack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/imagedata"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"

	"github.com/stoker-k8s/stoker/driver/openstack/session"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// Heat looks up every server's image on each update and fails if one has been deleted. No form of
// template avoids that, but an id that Heat cannot find is tried as a name. So for the time of an
// update, a tiny private image named by the old id stands in. No server is ever built from it.
//
// The name must be unique, so clusters share a stand-in; each puts its tag on, and the last deletes it.
const standInTag = "stoker-for="

func isStandIn(image images.Image) bool {
	return slices.ContainsFunc(image.Tags, func(tag string) bool { return strings.HasPrefix(tag, standInTag) })
}

// oldNodeValues returns the distinct values that the nodes from earlier operations have.
func oldNodeValues(c *spec.Cluster, value func(spec.Node) string) []string {
	var values []string
	for _, group := range c.NodeGroups {
		for _, node := range group.Nodes {
			if !c.Booting(node) && !slices.Contains(values, value(node)) {
				values = append(values, value(node))
			}
		}
	}
	return values
}

func (b *Backend) standInForDeletedImages(ctx context.Context, c *spec.Cluster) error {
	client, err := b.session.Client(glance)
	if err != nil {
		return err
	}
	for _, id := range oldNodeValues(c, func(n spec.Node) string { return n.ImageID }) {
		image, err := images.Get(ctx, client, id).Extract()
		switch {
		case gophercloud.ResponseCodeIs(err, http.StatusNotFound):
			if err := standIn(ctx, client, id, standInTag+c.Name); err != nil {
				return fmt.Errorf("image %s is deleted, and Heat updates its servers only while an image has that id as its name; making one failed: %w", id, err)
			}
		case err != nil:
			return fmt.Errorf("look up image %s: %w", id, err)
		case image.Status != images.ImageStatusActive:
			return fmt.Errorf("image %q of the cluster's nodes is %s, and Heat updates no stack with such a server; reactivate or delete the image", image.Name, image.Status)
		}
	}
	return nil
}

// standIn makes sure that exactly one active image has the name. Of several stand-ins, the oldest stays.
func standIn(ctx context.Context, client *gophercloud.ServiceClient, name, tag string) error {
	list := func() ([]images.Image, error) {
		return all(ctx, images.List(client, images.ListOpts{Name: name}), images.ExtractImages)
	}
	named, err := list()
	if err == nil && len(named) == 0 {
		options := images.CreateOpts{Name: name, Visibility: new(images.ImageVisibilityPrivate), DiskFormat: "raw", ContainerFormat: "bare", Tags: []string{tag}}
		if err = images.Create(ctx, client, options).Err; err == nil {
			named, err = list()
		}
	}
	if err != nil {
		return err
	}
	if len(named) == 0 {
		return errors.New("another command has just deleted it; try again")
	}
	if !isStandIn(named[0]) { // An operator has put one there.
		return nil
	}
	slices.SortFunc(named, func(a, b images.Image) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	for _, spare := range named[1:] {
		if slices.Equal(spare.Tags, []string{tag}) {
			if err := images.Delete(ctx, client, spare.ID).Err; err != nil {
				return err
			}
		}
	}
	if err := changeTag(ctx, client, http.MethodPut, named[0].ID, tag); err != nil || named[0].Status != images.ImageStatusQueued {
		return err
	}
	return imagedata.Upload(ctx, client, named[0].ID, strings.NewReader("a stand-in for a deleted image\n")).Err
}

func changeTag(ctx context.Context, client *gophercloud.ServiceClient, method, image, tag string) error {
	options := &gophercloud.RequestOpts{OkCodes: []int{http.StatusNoContent}}
	_, err := client.Request(ctx, method, client.ServiceURL("images", image, "tags", tag), options) //nolint:bodyclose // gophercloud closes it.
	return err
}

// dropStandIns ends a cluster's use of stand-in images, and reports whether it had any.
func (b *Backend) dropStandIns(ctx context.Context, cluster string) (bool, error) {
	client, err := b.session.Client(glance)
	if errors.Is(err, session.ErrNoService) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	tag := standInTag + cluster
	used, err := all(ctx, images.List(client, images.ListOpts{Tags: []string{tag}, Owner: b.session.ProjectID()}), images.ExtractImages)
	if err != nil {
		return false, fmt.Errorf("list stand-in images: %w", err)
	}
	for _, image := range used {
		if len(image.Tags) == 1 {
			err = images.Delete(ctx, client, image.ID).Err
		} else {
			err = changeTag(ctx, client, http.MethodDelete, image.ID, tag)
		}
		if err != nil && !gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			return false, fmt.Errorf("delete stand-in image %s: %w", image.ID, err)
		}
	}
	return len(used) > 0, nil
}
