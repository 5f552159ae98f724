//go:build functional

package functional

import (
	"strings"
	"testing"

	"github.com/stoker-k8s/stoker/functional/internal/lab"
	"github.com/stoker-k8s/stoker/functional/internal/labtest"
)

func TestF13FailedNodeIsNamedWithItsStep(t *testing.T) {
	t.Parallel()
	template := smallTemplate(t, nil)
	user, name := labtest.As(t, lab.Member), labtest.Name(t, "failing")
	labtest.FailNodes(t, name+"-node-0", "kubeadm-join", "no route to the API")
	labtest.SilenceNodes(t, name+"-master-0")
	cause := name + "-node-0: step kubeadm-join: no route to the API"

	create := createArgs(name, template, "--wait")
	for range 2 { // The second run finds the failure already there.
		if result := mustFailWith(t, user, create); result.Code != 1 || !strings.Contains(lastLine(result.Stderr), cause) {
			t.Errorf("want the cause last, got %s", result)
		}
	}
	if shown := showCluster(t, user, name); shown.Status != "CREATE_FAILED" || !strings.Contains(shown.StatusReason, cause) {
		t.Errorf("show gives %+v", shown)
	}
	mustFailWith(t, user, []string{"cluster", "update", name, "replace", "node_count=2"}, "delete it")
	deleteCluster(t, user, name)
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndex(text, "\n")+1:]
}

func TestF13SilentNodeIsNamedAtTheTimeout(t *testing.T) {
	t.Parallel()
	template := smallTemplate(t, nil)
	user, name := labtest.As(t, lab.Member), labtest.Name(t, "silent")
	labtest.SilenceNodes(t, name+"-master-0")
	mustFailWith(t, user, createArgs(name, template, "--node-count", "0", "--timeout", "1", "--wait"), "no word from "+name+"-master-0")
	deleteCluster(t, user, name)
}

func TestF15GrowingAfterAFailureAndWithANewImageKeepsOldServers(t *testing.T) {
	t.Parallel()
	image := labtest.Name(t, "image")
	deleteImage := uploadImage(t, image)
	template := smallTemplate(t, map[string]any{"image_id": image})
	user, name := labtest.As(t, lab.Member), labtest.Name(t, "grow")
	user.Must(t, createArgs(name, template, "--wait")...)
	before := serverIDs(t, name)

	other := labtest.As(t, lab.OtherMember)
	grow := []string{"cluster", "update", name, "replace", "node_count=2", "--wait"}
	deleteImage()
	mustFailWith(t, other, grow, "no image", image)
	uploadImage(t, image)
	labtest.FailNodes(t, name+"-node-1", "kubeadm-join", "disk full")
	mustFailWith(t, other, grow, "disk full")

	result := other.Must(t, grow...)
	if !strings.Contains(result.Stderr, "+ server "+name+"-node-2") || !strings.Contains(result.Stderr, "- server "+name+"-node-1") {
		t.Errorf("the plan does not swap the failed node: %s", result)
	}
	after := serverIDs(t, name)
	if len(after) != 3 || !strings.HasPrefix(after[2], name+"-node-2 ") {
		t.Fatalf("the servers are %v", after)
	}
	checkSameItems(t, "the old servers", after[:2], before)
	deleteCluster(t, other, name)
}
