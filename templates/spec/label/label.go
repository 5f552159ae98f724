// Package label declares the labels that steer a cluster. Parsing, checking,
// `stoker label list` and the reference page all come from one declaration.
package label

// Set holds labels as text, as Magnum does. Normalize gives each its canonical name and value.
type Set map[string]string

// Backend is a kind of cloud that a label applies to.
type Backend string

// The backends.
const OpenStack Backend = "openstack"

// Type reads and writes one kind of value.
type Type[T any] struct {
	// Name is shown to users, such as "bool" or "CIDR list".
	Name  string
	Parse func(text string) (T, error)
	// Format gives the canonical text, so that equal values compare equal.
	Format func(T) string
}

// Label is one declaration.
type Label[T any] struct {
	Name    string
	Aliases []string
	Type    Type[T]
	// Default is written as a user would write it. Empty means T's zero value.
	Default string
	// DefaultDoc describes a default that depends on other settings.
	DefaultDoc string
	Doc        string
	Example    string
	// Backends is nil for a label that applies everywhere.
	Backends []Backend
	// Mutable labels can be changed by `cluster update`, in place.
	Mutable bool
}

// Get returns the label's value in a normalized set, or its default.
func (l *Label[T]) Get(set Set) T {
	text := set[l.Name]
	if text == "" {
		text = l.Default
	}
	var value T
	if text != "" {
		value, _ = l.Type.Parse(text) // Normalize has refused what does not parse.
	}
	return value
}

// IsSet reports whether the set gives the label a value.
func (l *Label[T]) IsSet(set Set) bool { return set[l.Name] != "" }
