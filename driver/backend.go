// Package driver is the life cycle of a cluster, written once over a Backend.
//
// The cloud is the only state. A change is an Operation that advances by
// non-blocking steps, so any process with the project's credentials can carry
// it on after the one that began it is gone.
package driver

import (
	"context"
	"errors"

	"github.com/stoker-k8s/stoker/driver/pki"
	"github.com/stoker-k8s/stoker/driver/poll"
	"github.com/stoker-k8s/stoker/templates/spec"
)

// What a Backend's errors may wrap.
var (
	ErrNotFound = errors.New("no such cluster")
	// ErrExists means that the name is taken.
	ErrExists = errors.New("the name is taken")
	// ErrLeaseHeld means that another process is submitting a change to the cluster.
	ErrLeaseHeld = errors.New("another command is changing the cluster")
)

// Backend is what the life cycle needs from a cloud.
type Backend interface {
	Reader
	Writer
}

// Reader is the half of a Backend that changes nothing.
type Reader interface {
	// List makes no call for each cluster.
	List(ctx context.Context) ([]Summary, error)
	// Find takes a name or a UUID.
	Find(ctx context.Context, name string) (*Record, error)
	// Reload reads the same stack again, also after it has been deleted.
	Reload(ctx context.Context, r *Record) (*Record, error)
	// JustDeleted returns the name of the cluster if it went away a short while ago, and otherwise "".
	JustDeleted(ctx context.Context, nameOrUUID string) (string, error)
	Addresses(ctx context.Context, r *Record) (Addresses, error)
	// Events returns those after the one with the given id, or all if it is empty.
	Events(ctx context.Context, r *Record, after string) ([]poll.Event, error)
	// Failure explains a failed operation as a *poll.Failure. Any other error is about reading the cloud.
	Failure(ctx context.Context, r *Record) error
	// Unfinished names the latest operation's nodes that are not up.
	Unfinished(ctx context.Context, r *Record) ([]string, error)
	Keys(ctx context.Context, r *Record) (*pki.Bundle, error)
	// Preflight checks what the operation needs from the cloud, reporting every
	// problem at once, and records in c what it looked up.
	Preflight(ctx context.Context, c *spec.Cluster) (warnings []string, err error)
	// Validate builds c's stack and checks it, without the cloud.
	Validate(c *spec.Cluster) error
}

// Writer is the half of a Backend that changes the cloud.
type Writer interface {
	// Lease makes the caller the cluster's only writer for LeaseTime, or until it calls release.
	Lease(ctx context.Context, name string) (release func(context.Context) error, err error)
	// Submit creates the cluster's stack, or updates that of current.
	Submit(ctx context.Context, c *spec.Cluster, current *Record, secrets Secrets) error
	// HandOverKeys lets the booting masters read the CAs. It reports false while it is too early.
	HandOverKeys(ctx context.Context, r *Record) (bool, error)
	// Finish applies the settings that a template cannot express.
	Finish(ctx context.Context, r *Record) (warnings []string, err error)
	Delete(ctx context.Context, r *Record) error
	// Tidy removes what the cluster of that name keeps outside its stack and no
	// longer needs. It reports whether there was anything, or ErrLeaseHeld if a stack may be about to appear.
	Tidy(ctx context.Context, name string) (bool, error)
}

// Secrets go to the cloud beside a spec, never in it.
type Secrets struct {
	Keys *pki.Bundle
	// JoinCredential is empty when the operation boots no node.
	JoinCredential string
}

// File is one file of a rendered cluster.
type File struct {
	// Path is relative, with forward slashes.
	Path    string
	Content []byte
}

// Driver runs the life cycle of clusters on one cloud.
type Driver struct {
	backend Backend
}

// New returns a Driver for the cloud behind backend.
func New(backend Backend) *Driver { return &Driver{backend: backend} }
