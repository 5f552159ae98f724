package heat

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stoker-k8s/stoker/driver/openstack/internal/cloudtest"
	"github.com/stoker-k8s/stoker/driver/poll"
)

func inStack(id string) []object { return []object{{"rel": "stack", "href": "/stacks/name/" + id}} }

// eventOf returns the nth event, which happens n seconds after the first.
func eventOf(n int, holder, name, physicalID, status, reason string) object {
	return object{
		"id": strconv.Itoa(n), "event_time": time.Unix(int64(n), 0).UTC().Format(time.RFC3339), "links": inStack(holder),
		"resource_name": name, "physical_resource_id": physicalID, "resource_status": status, "resource_status_reason": reason,
	}
}

// serveHistory serves the stack web, which holds the stack outer, which holds inner. An event is
// "STACK NAME STATUS REASON", where the name "-" is the stack itself.
func serveHistory(cloud *cloudtest.Cloud, history []string, portReason string) {
	var events []object
	for n, line := range history {
		f := append(strings.SplitN(line, " ", 4), "state changed")
		physicalID := ""
		if f[1] == "-" {
			physicalID = f[0]
		}
		events = append(events, eventOf(n, f[0], f[1], physicalID, f[2], f[3]))
	}
	serve(cloud, webPath+"/events", "events", func(r *http.Request) any { return page(r, events) })
	port := object{"resource_name": "port", "resource_type": "OS::Neutron::Port", "links": inStack("inner")}
	if portReason != "" {
		port["resource_status"], port["resource_status_reason"] = "CREATE_FAILED", portReason
	}
	serve(cloud, webPath+"/resources", "resources", func(*http.Request) any {
		return []object{
			port,
			{"resource_name": "0", "physical_resource_id": "inner", "links": inStack("outer")},
			{"resource_name": "group", "physical_resource_id": "outer", "links": inStack("root")},
		}
	})
}

func TestF13FailureNamesTheInnermostCause(t *testing.T) {
	const quota = "OverQuotaClient: resources.port: Quota exceeded for resources: ['port'].\nNeutron server returns request_ids: ['req-1']"
	started := []string{"root - CREATE_IN_PROGRESS", "root group CREATE_IN_PROGRESS", "outer - CREATE_IN_PROGRESS", "outer 0 CREATE_IN_PROGRESS", "inner port CREATE_IN_PROGRESS"}
	for name, test := range map[string]struct {
		status, reason, portReason string
		history                    []string
		want                       string
	}{
		"two stacks down": {
			reason:     "Resource CREATE failed: OverQuotaClient: resources.group.resources[0].resources.port: see http: //quota",
			portReason: "OverQuotaClient: resources.port: see http://quota (Request-ID: req-1)",
			want:       "group/0/port (OS::Neutron::Port): see http://quota",
		},
		"a reason that stops at the group, beside a cancelled sibling": {
			reason: "Resource CREATE failed: resources.group: Stack failed",
			history: []string{"outer 1 CREATE_FAILED CREATE aborted (user triggered cancel)", "inner port CREATE_FAILED " + quota,
				"outer 0 CREATE_FAILED wrapped", "root group CREATE_FAILED wrapped"},
			want: "group/0/port (OS::Neutron::Port): Quota exceeded for resources: ['port'].",
		},
		"not a failure that Heat retried": {
			reason:  "unclear",
			history: []string{"root vm CREATE_FAILED no host", "root vm CREATE_COMPLETE", "root disk CREATE_FAILED Error: resources.disk: full"},
			want:    "disk: full",
		},
		"not the failure of an earlier operation": {
			status: "UPDATE_FAILED", reason: "Failed to create stack user project", portReason: quota,
			history: []string{"inner port CREATE_FAILED " + quota, "root - CREATE_FAILED", "root - UPDATE_IN_PROGRESS"},
			want:    "Failed to create stack user project",
		},
		"rolled back": {
			status: "ROLLBACK_FAILED", reason: "Resource DELETE failed: Conflict: resources.net: in use",
			history: []string{"root - CREATE_FAILED Resource CREATE failed: Error: resources.vm: no host", "root - ROLLBACK_IN_PROGRESS", "root net DELETE_FAILED in use"},
			want:    "vm: no host\nthe rollback failed too: net: in use",
		},
		"timed out": {
			reason: "Timed out",
			history: []string{"root wait CREATE_IN_PROGRESS", `root group CREATE_FAILED CREATE aborted (Task create from "group" Timed out)`,
				"outer 0 CREATE_FAILED resources[0]: Stack CREATE cancelled", "root - CREATE_FAILED Timed out"},
			want: "group/0/port (OS::Neutron::Port): the stack timed out while waiting for group/0/port (4s), wait (3s)",
		},
		"a property": {
			reason: "Resource CREATE failed: StackValidationFailed: resources.vm: Property error: : vm.Properties.image: : not found",
			want:   "vm: Property error: vm.Properties.image: not found",
		},
		"a node's own words": {
			reason: "Resource CREATE failed: WaitConditionFailure: resources.wait: web-0: step join: timed out\ncurl -H 'X-Auth-Token: abc'",
			want:   "wait: web-0: step join: timed out\ncurl -H 'X-Auth-Token: [hidden]'",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cloud := cloudtest.Start(t)
			serveHistory(cloud, append(started[:len(started):len(started)], test.history...), test.portReason)
			serve(cloud, webPath, "stack", func(*http.Request) any {
				return object{"id": "root", "stack_name": "web", "stack_status": cmp.Or(test.status, "CREATE_FAILED"), "stack_status_reason": test.reason}
			})
			_, err := connect(t).Watch(web, "").Step(t.Context())
			if !errors.As(err, new(*poll.Failure)) || err.Error() != test.want {
				t.Errorf("got  %q\nwant %q", err, test.want)
			}
		})
	}
}
