package driver

import (
	"strings"
	"time"

	"github.com/stoker-k8s/stoker/templates/spec"
)

// Status is a cluster's state in Magnum's words: an action, then how it stands.
type Status string

// The statuses that stoker's own operations lead to.
const (
	CreateInProgress Status = "CREATE_IN_PROGRESS"
	CreateComplete   Status = "CREATE_COMPLETE"
	CreateFailed     Status = "CREATE_FAILED"
	UpdateInProgress Status = "UPDATE_IN_PROGRESS"
	UpdateComplete   Status = "UPDATE_COMPLETE"
	UpdateFailed     Status = "UPDATE_FAILED"
	DeleteInProgress Status = "DELETE_IN_PROGRESS"
	DeleteComplete   Status = "DELETE_COMPLETE"
	DeleteFailed     Status = "DELETE_FAILED"
)

// InProgress reports whether the cloud is working on the cluster.
func (s Status) InProgress() bool { return strings.HasSuffix(string(s), "_IN_PROGRESS") }

// Failed reports whether the latest action failed.
func (s Status) Failed() bool { return strings.HasSuffix(string(s), "_FAILED") }

// Deleting reports whether a delete has begun, however it went.
func (s Status) Deleting() bool { return strings.HasPrefix(string(s), "DELETE_") }

// Record is a cluster as the cloud holds it at one moment.
type Record struct {
	Spec         *spec.Cluster
	StackID      string
	StackName    string
	ProjectID    string
	Status       Status
	StatusReason string
	CreatedAt    time.Time
	// UpdatedAt is zero until the first update.
	UpdatedAt time.Time
}

// Summary is what a listing knows of a cluster.
type Summary struct {
	UUID        string
	Name        string
	Keypair     string
	MasterCount int
	NodeCount   int
	Status      Status
}

// Addresses are where a cluster is reached. They are empty until the cloud has given them out.
type Addresses struct {
	// API is the URL for users: on a floating IP if there is one.
	API        string
	PrivateAPI string
	Masters    []string
	Nodes      []string
}
