// Package value models the data of a template as Heat's Python sees it, with the place that each value came from.
package value

import (
	"iter"
	"strconv"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value. Unknown stands for one that cannot be known offline.
const (
	Unknown Kind = iota
	Null
	Bool
	Int
	Float
	String
	List
	Map
	// Omitted is the result of a two-argument "if" whose condition is false.
	Omitted
)

// MaxSize bounds [Node.Size]. It is twice what Heat takes in a whole request.
const MaxSize = 2 << 20

// File is a text that values were read from.
type File struct {
	Name string
	Text string
}

// Pos is a place in a file. The zero Pos belongs to values that no file holds.
type Pos struct {
	File         *File
	Line, Column int32
}

// Node is a value. Once built it is never changed, so trees share their branches.
type Node struct {
	Kind Kind
	// Like is the kind that an Unknown will have, if that much is known.
	Like Kind
	// Secret marks the value of a hidden parameter, and what is made from one.
	Secret bool
	// Pending marks what Heat puts in place of an attribute or an id while it validates.
	Pending bool
	// Optional marks an Unknown that may turn out to be Omitted.
	Optional bool
	// Distinct marks an Unknown that differs from every value it is compared with.
	Distinct bool
	Pos      Pos
	// Str is a String, the digits of an Int, or a Bool as it was written.
	Str string
	// Num is an Int or a Float, or 1 for true.
	Num float64
	// Keys are the keys of a Map, all of kind String, in the order of Items.
	Keys  []*Node
	Items []*Node

	index     map[string]int
	itemsSize int
}

// NewString returns a string.
func NewString(s string, pos Pos) *Node { return &Node{Kind: String, Str: s, Pos: pos} }

// NewInt returns an integer.
func NewInt(i int, pos Pos) *Node {
	return &Node{Kind: Int, Num: float64(i), Str: strconv.Itoa(i), Pos: pos}
}

// NewBool returns a boolean.
func NewBool(b bool, pos Pos) *Node {
	if b {
		return &Node{Kind: Bool, Num: 1, Pos: pos}
	}
	return &Node{Kind: Bool, Pos: pos}
}

// NewUnknown returns a value of which only the kind may be known.
func NewUnknown(like Kind, pos Pos) *Node { return &Node{Like: like, Pos: pos} }

// NewList returns a list.
func NewList(items []*Node, pos Pos) *Node {
	n := &Node{Kind: List, Items: items, Pos: pos}
	for _, item := range items {
		n.itemsSize += item.Size()
	}
	return n
}

// NewMap returns an empty map, to be filled with [Node.Set].
func NewMap(pos Pos) *Node { return &Node{Kind: Map, Pos: pos} }

// indexFrom is the number of keys at which a hash beats a scan.
const indexFrom = 16

// Set adds a key to a map that is being built, or replaces it. It returns the key that was replaced.
func (n *Node) Set(key, item *Node) (replaced *Node) {
	n.itemsSize += key.Size() + item.Size()
	if i := n.find(key.Str); i >= 0 {
		replaced = n.Keys[i]
		n.itemsSize -= replaced.Size() + n.Items[i].Size()
		n.Keys[i], n.Items[i] = key, item
		return replaced
	}
	n.Keys, n.Items = append(n.Keys, key), append(n.Items, item)
	if n.index != nil {
		n.index[key.Str] = len(n.Keys) - 1
	} else if len(n.Keys) == indexFrom {
		n.index = make(map[string]int, 2*indexFrom)
		for i, k := range n.Keys {
			n.index[k.Str] = i
		}
	}
	return nil
}

func (n *Node) find(key string) int {
	if n == nil {
		return -1
	}
	if n.index != nil {
		if i, ok := n.index[key]; ok {
			return i
		}
		return -1
	}
	for i, k := range n.Keys {
		if k.Str == key {
			return i
		}
	}
	return -1
}

// Get returns the item of a map, or nil. Like the other methods that read, it accepts a nil node.
func (n *Node) Get(key string) *Node {
	if i := n.find(key); i >= 0 {
		return n.Items[i]
	}
	return nil
}

// Key returns the node of a map's key, or nil.
func (n *Node) Key(key string) *Node {
	if i := n.find(key); i >= 0 {
		return n.Keys[i]
	}
	return nil
}

// Entries yields the keys and items of a map, and nothing for any other value.
func (n *Node) Entries() iter.Seq2[*Node, *Node] {
	return func(yield func(key, item *Node) bool) {
		if n == nil {
			return
		}
		for i, key := range n.Keys {
			if !yield(key, n.Items[i]) {
				return
			}
		}
	}
}

// Names returns the keys of a map as strings.
func (n *Node) Names() []string {
	var names []string
	for key := range n.Entries() {
		names = append(names, key.Str)
	}
	return names
}

// Len returns the number of items of a list or a map.
func (n *Node) Len() int {
	if n == nil {
		return 0
	}
	return len(n.Items)
}

// Elements returns the items of a list, and nothing for any other value.
func (n *Node) Elements() []*Node {
	if n.Is(List) {
		return n.Items
	}
	return nil
}

// Is reports whether n is there and has the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Absent reports whether n is missing or null.
func (n *Node) Absent() bool { return n == nil || n.Kind == Null }

// Shape returns the kind that the value has or will have.
func (n *Node) Shape() Kind {
	if n.Kind == Unknown {
		return n.Like
	}
	return n.Kind
}

// MayBe reports whether the value is, or may turn out to be, of one of the kinds.
func (n *Node) MayBe(kinds ...Kind) bool {
	shape := n.Shape()
	for _, kind := range kinds {
		if shape == kind {
			return true
		}
	}
	return shape == Unknown
}

// Known reports whether no part of the value is Unknown.
func (n *Node) Known() bool {
	for _, item := range n.Items {
		if !item.Known() {
			return false
		}
	}
	return n.Kind != Unknown
}

// Size is close to the length of the value written out in full, which is what Heat limits.
func (n *Node) Size() int {
	const punctuation = 4 // quotes or brackets, and a separator
	return punctuation + len(n.Str) + n.itemsSize
}

// At returns the same value in another place.
func (n *Node) At(pos Pos) *Node {
	moved := *n
	moved.Pos = pos
	return &moved
}

// Hide returns the value with every part marked as secret.
func (n *Node) Hide() *Node {
	if n.Secret {
		return n
	}
	hidden := *n
	hidden.Secret = true
	hidden.Keys, hidden.Items = hideAll(n.Keys), hideAll(n.Items)
	return &hidden
}

func hideAll(nodes []*Node) []*Node {
	if nodes == nil {
		return nil
	}
	hidden := make([]*Node, len(nodes))
	for i, n := range nodes {
		hidden[i] = n.Hide()
	}
	return hidden
}

// Rebuild returns a list or map whose items went through change. Omitted items are dropped.
// If nothing changes, the result is n itself.
func (n *Node) Rebuild(change func(item *Node) *Node) *Node {
	var items []*Node
	for i, item := range n.Items {
		changed := change(item)
		if changed != item && items == nil {
			items = append(make([]*Node, 0, len(n.Items)), n.Items[:i]...)
		}
		if items != nil {
			items = append(items, changed)
		}
	}
	if items == nil {
		return n
	}
	rebuilt := &Node{Kind: n.Kind, Pos: n.Pos, Secret: n.Secret, Items: items[:0]}
	for i, item := range items {
		switch {
		case item.Kind == Omitted:
		case n.Kind == Map:
			rebuilt.Set(n.Keys[i], item)
		default:
			rebuilt.Items = append(rebuilt.Items, item)
			rebuilt.itemsSize += item.Size()
		}
	}
	return rebuilt
}
