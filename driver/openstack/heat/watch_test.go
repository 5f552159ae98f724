package heat

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stoker-k8s/stoker/driver/openstack/internal/cloudtest"
	"github.com/stoker-k8s/stoker/driver/poll"
)

func TestF12WatchEndsWithItsOwnOperation(t *testing.T) {
	for _, test := range []struct {
		// answers has one word for each read of the stack: a status, or a fault.
		action, answers, want string
	}{
		{"UPDATE", "UPDATE_IN_PROGRESS 503 503 503 503 503 503 expire UPDATE_COMPLETE", ""},
		{"DELETE", "CREATE_IN_PROGRESS CREATE_COMPLETE DELETE_IN_PROGRESS DELETE_COMPLETE purged", ""},
		{"DELETE", "DELETE_IN_PROGRESS 404", ""},
		{"", "UPDATE_IN_PROGRESS 404", ""},
		{"CREATE", "CREATE_IN_PROGRESS DELETE_IN_PROGRESS", "another operation took over the stack, which is now DELETE_IN_PROGRESS"},
		{"CREATE", "CREATE_FAILED ROLLBACK_IN_PROGRESS ROLLBACK_COMPLETE", "Heat gives no reason"},
		{"UPDATE", "UPDATE_IN_PROGRESS lock", "could not go on watching: read stack \"web\": the token has expired"},
		{"UPDATE", "UPDATE_IN_PROGRESS 403", "still be running; it was last seen as UPDATE_IN_PROGRESS\n  pending: new ("},
	} {
		t.Run(test.answers, func(t *testing.T) {
			cloud := cloudtest.Start(t)
			serveHistory(cloud, []string{"root - CREATE_IN_PROGRESS", "root old CREATE_COMPLETE", "root - UPDATE_IN_PROGRESS", "root new CREATE_IN_PROGRESS"}, "")
			answers := strings.Fields(test.answers)
			var reads atomic.Int32
			cloud.Mux.HandleFunc(webPath, func(w http.ResponseWriter, _ *http.Request) {
				answer := answers[reads.Add(1)-1]
				switch status, err := strconv.Atoi(answer); {
				case err == nil:
					w.WriteHeader(status)
				case answer == "expire" || answer == "lock":
					cloud.ExpireTokens(answer == "lock")
					w.WriteHeader(http.StatusUnauthorized)
				case answer == "purged":
					_, _ = fmt.Fprint(w, `{"stack": {"id": "root", "stack_name": "web", "stack_status": "DELETE_COMPLETE", "deletion_time": "2000-01-01T00:00:00Z"}}`)
				default:
					_, _ = fmt.Fprintf(w, `{"stack": {"id": "root", "stack_name": "web", "stack_status": %q, "disable_rollback": false}}`, answer)
				}
			})
			var seen []string
			err := poll.Run(t.Context(), connect(t).Watch(web, test.action).Step, poll.Options{Delay: cloudtest.NoDelay, Report: func(p poll.Progress) {
				for _, event := range p.Events {
					seen = append(seen, event.Resource)
				}
			}})
			if (err == nil) != (test.want == "") || (err != nil && !strings.Contains(err.Error(), test.want)) {
				t.Errorf("got %v, want %q", err, test.want)
			}
			if int(reads.Load()) != len(answers) || strings.Join(seen, ",") != ",new" {
				t.Errorf("ended after %d of %d reads, with the events %q", reads.Load(), len(answers), seen)
			}
		})
	}
}
