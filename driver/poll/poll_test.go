package poll

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

// These tests run on synctest's clock, so the real delays take no time.

func running(events ...Event) Progress { return Progress{Status: "CREATE_IN_PROGRESS", Events: events} }

func event(id, resource, status string) Event {
	return Event{ID: id, Time: time.Now(), Resource: resource, Status: status}
}

func TestRunBacksOffAndSpeedsUpOnNews(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pauses []time.Duration
		last := time.Now()
		err := Run(t.Context(), func(context.Context) (Progress, error) {
			pauses, last = append(pauses, time.Since(last)), time.Now()
			switch len(pauses) {
			case 10, 11: // The second time it is not news.
				return running(event("1", "a", "CREATE_COMPLETE")), nil
			case 12:
				return Progress{Done: true}, nil
			}
			return running(), nil
		}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		for i, seconds := range []float64{0, 1, 1.5, 2.25, 3.375, 5.0625, 7.59375, 10, 10, 10, 1, 1.5} {
			if got := pauses[i].Seconds(); got > seconds || got < seconds*0.79 {
				t.Errorf("pause %d is %v, want just under %vs", i, pauses[i], seconds)
			}
		}
		if pauses[7] == pauses[8] && pauses[8] == pauses[9] {
			t.Error("the pauses have no jitter")
		}
	})
}

func TestF12TransientErrorsAreWaitedOutWhileGoodStepsComeBetween(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		steps, notes := 0, map[string]bool{}
		err := Run(t.Context(), func(context.Context) (Progress, error) {
			if steps++; steps%25 != 0 { // About four minutes of errors at a time.
				return Progress{}, Transient(errors.New("503"))
			}
			return Progress{Done: steps == 75}, nil
		}, Options{Report: func(p Progress) { notes[p.Note] = true }})
		if err != nil || steps != 75 || !notes["trying again: 503"] {
			t.Errorf("got %v after %d steps, with the notes %v", err, steps, notes)
		}
	})
}

func TestF12WatchingStopsWithoutCallingTheStackFailed(t *testing.T) {
	down := errors.New("no answer")
	for name, test := range map[string]struct {
		err       error
		interrupt bool
		cause     error
		after     time.Duration
		first     string
	}{
		"outage":    {err: Transient(down), cause: down, after: 5 * time.Minute, first: "could not go on watching: no answer"},
		"refused":   {err: Unwatchable(down), cause: down, first: "could not go on watching: no answer"},
		"interrupt": {err: down, interrupt: true, cause: context.Canceled, first: "interrupted"},
		"deadline":  {cause: context.DeadlineExceeded, after: time.Hour, first: "stopped waiting at the deadline"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				start, steps := time.Now(), 0
				err := Run(ctx, func(context.Context) (Progress, error) {
					if steps++; steps == 1 {
						return running(event("1", "master-0", "CREATE_IN_PROGRESS")), nil
					}
					if test.interrupt {
						cancel()
					}
					return running(), test.err
				}, Options{Deadline: start.Add(time.Hour)})

				if !errors.As(err, new(*Stopped)) || !errors.Is(err, test.cause) {
					t.Fatalf("got %#v", err)
				}
				if took := time.Since(start); took < test.after || took > test.after+12*time.Second {
					t.Errorf("stopped after %v, want %v", took, test.after)
				}
				want := test.first + "\n  the stack may still be running; it was last seen as CREATE_IN_PROGRESS\n  pending: master-0 ("
				if !strings.HasPrefix(err.Error(), want) {
					t.Errorf("got %q, want it to start with %q", err, want)
				}
			})
		})
	}
}

func TestRunReportsTheLastEventsAndReturnsAFailureAsItIs(t *testing.T) {
	failure := &Failure{Resource: "a/port", Type: "OS::Neutron::Port", Reason: "quota"}
	var reported []Event
	err := Run(t.Context(), func(context.Context) (Progress, error) {
		return running(event("1", "a/port", "CREATE_FAILED")), failure
	}, Options{Report: func(p Progress) { reported = p.Events }})
	if err == nil || err.Error() != "a/port (OS::Neutron::Port): quota" || len(reported) != 1 {
		t.Errorf("got %v after reporting %v", err, reported)
	}
}

func TestF13TrackerNamesTheInnermostPendingResources(t *testing.T) {
	start := time.Now().Add(-time.Hour)
	var tracker Tracker
	for i, line := range []string{
		" CREATE_IN_PROGRESS", "wait CREATE_IN_PROGRESS", "wait SIGNAL_COMPLETE", "wait CREATE_IN_PROGRESS",
		"group CREATE_IN_PROGRESS", "group/0 CREATE_IN_PROGRESS", "group/0/port CREATE_IN_PROGRESS",
		"old DELETE_IN_PROGRESS", "old/port DELETE_IN_PROGRESS", "old DELETE_COMPLETE",
	} {
		resource, status, _ := strings.Cut(line, " ")
		tracker.Add([]Event{{Time: start.Add(time.Duration(i) * time.Second), Resource: resource, Status: status}})
	}
	got := Describe(tracker.Pending(), start.Add(time.Minute))
	if diff := cmp.Diff("wait (59s), group/0/port (54s)", got); diff != "" || tracker.Completed() != 2 {
		t.Errorf("%d completed, want 2\n%s", tracker.Completed(), diff)
	}
	if got := Describe(make([]Pending, 8), time.Time{}); !strings.HasSuffix(got, " and 3 more") {
		t.Errorf("a long list reads %q", got)
	}
}
