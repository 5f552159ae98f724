package openstack

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"

	"github.com/stoker-k8s/stoker/templates/spec"
	"github.com/stoker-k8s/stoker/templates/spec/label"
)

const glance = "image"

// groupsToResolve are all groups at create, and later those that get new nodes.
func groupsToResolve(c *spec.Cluster) []*spec.NodeGroup {
	var groups []*spec.NodeGroup
	for i := range c.NodeGroups {
		if c.Operation.Kind == spec.Create || slices.ContainsFunc(c.NodeGroups[i].Nodes, c.Booting) {
			groups = append(groups, &c.NodeGroups[i])
		}
	}
	return groups
}

// checkImages pins each group, and its new nodes, to an image's id.
func (b *Backend) checkImages(ctx context.Context, c *spec.Cluster) (warnings []string, err error) {
	found := map[string]*images.Image{}
	for _, group := range groupsToResolve(c) {
		image := found[group.ImageID]
		if image == nil {
			if image, err = b.groupImage(ctx, group); err != nil {
				return nil, err
			}
			if err := checkImageFits(c, image); err != nil {
				return nil, err
			}
			found[group.ImageID] = image
			if c.Operation.Kind != spec.Create && image.ID != group.ImageID {
				warnings = append(warnings, fmt.Sprintf("image %s is gone; new nodes get %s, which now has the name %q", group.ImageID, image.ID, group.Image))
			}
		}
		group.ImageID, group.OSDistro = image.ID, strings.ToLower(imageProperty(image, "os_distro"))
		for i, node := range group.Nodes {
			if c.Booting(node) {
				group.Nodes[i].ImageID = image.ID
			}
		}
	}
	return warnings, nil
}

// groupImage returns the group's pinned image or, if there is none or it has been deleted, the one with its name.
func (b *Backend) groupImage(ctx context.Context, group *spec.NodeGroup) (*images.Image, error) {
	client, err := b.session.Client(glance)
	if err != nil {
		return nil, err
	}
	if uuid.Validate(group.ImageID) == nil {
		image, err := images.Get(ctx, client, group.ImageID).Extract()
		if !gophercloud.ResponseCodeIs(err, http.StatusNotFound) {
			return image, err
		}
	}
	candidates, err := all(ctx, images.List(client, images.ListOpts{Name: group.Image}), images.ExtractImages)
	if err == nil && len(candidates) == 0 { // Only for the suggestion.
		candidates, err = all(ctx, images.List(client, images.ListOpts{Limit: 1000}), images.ExtractImages)
	}
	if err != nil {
		return nil, fmt.Errorf("look up image %q: %w", group.Image, err)
	}
	candidates = slices.DeleteFunc(candidates, isStandIn)
	image, err := choose("image_id", "image", group.Image, candidates, func(i images.Image) (string, string) { return i.ID, i.Name })
	return &image, err
}

func imageProperty(image *images.Image, name string) string {
	value, _ := image.Properties[name].(string)
	return strings.TrimSpace(value)
}

// checkImageFits refuses an image that cannot boot the cluster's nodes.
func checkImageFits(c *spec.Cluster, image *images.Image) error {
	var problems []error
	if image.Status != images.ImageStatusActive {
		problems = append(problems, fmt.Errorf("image_id: image %q is %s, not active", image.Name, image.Status))
	}
	if size := label.BootVolumeSize.Get(c.Labels); size > 0 && size < image.MinDiskGigabytes {
		problems = append(problems, fmt.Errorf("label %s: image %q needs %d GB", label.BootVolumeSize.Name, image.Name, image.MinDiskGigabytes))
	}
	// image-builder's images are uploaded with the version that they hold.
	held, err := label.KubeTag.Type.Parse(imageProperty(image, "kube_version"))
	if wanted := label.KubeTag.Get(c.Labels); err == nil && held != wanted {
		problems = append(problems, fmt.Errorf("label %s is %s, but image %q holds Kubernetes %s; set %[1]s=%[4]s or use another image",
			label.KubeTag.Name, wanted, image.Name, held))
	}
	return errors.Join(problems...)
}
