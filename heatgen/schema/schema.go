// Package schema describes Heat's resource types.
package schema

// Set is a catalogue of resource types.
type Set struct{}
