package spec

import (
	"encoding/json"
	"errors"
	"fmt"
)

// FormatVersion is the version of the stored cluster record that this stoker writes, and the newest that it reads.
const FormatVersion = 1

// Encode writes the cluster's record as compact JSON. The same cluster gives the same bytes.
func Encode(c *Cluster) ([]byte, error) {
	record := *c
	record.FormatVersion = FormatVersion
	return json.Marshal(record)
}

// Decode reads a record that Encode wrote.
func Decode(data []byte) (*Cluster, error) {
	var head struct {
		FormatVersion int `json:"format_version"`
	}
	// The version is read alone, since a newer format may give the other fields other types.
	err := json.Unmarshal(data, &head)
	if err == nil && head.FormatVersion > FormatVersion {
		return nil, fmt.Errorf("the cluster's record has format %d, and this stoker reads up to %d; use a newer stoker", head.FormatVersion, FormatVersion)
	}
	var c Cluster
	if err == nil {
		err = json.Unmarshal(data, &c)
	}
	switch {
	case err != nil:
	case c.FormatVersion < 1:
		err = errors.New("it has no format version")
	case len(c.NodeGroups) < 2 || c.Masters().Role != Master || c.Workers().Role != Worker:
		err = errors.New("it lacks the default node groups")
	default:
		return &c, nil
	}
	return nil, fmt.Errorf("the cluster's record is damaged: %w", err)
}

// Clone returns a deep copy.
func (c *Cluster) Clone() (*Cluster, error) {
	data, err := Encode(c)
	if err != nil {
		return nil, err
	}
	return Decode(data)
}
