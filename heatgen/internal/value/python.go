package value

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Truthy reports whether Python would certainly take the value as true.
func (n *Node) Truthy() bool { return n != nil && n.Kind != Unknown && !n.Falsy() }

// Falsy reports whether Python would certainly take the value as false. An Unknown is neither.
func (n *Node) Falsy() bool {
	if n == nil {
		return true
	}
	switch n.Kind {
	case Unknown:
		return false
	case String:
		return n.Str == ""
	case List, Map:
		return len(n.Items) == 0
	default:
		return n.Num == 0
	}
}

// Numeric reports whether Python would compute with the value. It does so with booleans.
func (n *Node) Numeric() bool { return n.Is(Int) || n.Is(Float) || n.Is(Bool) }

// Text is Python's str for scalars. Lists and maps come out as JSON.
func (n *Node) Text() string {
	switch n.Kind {
	case String, Int:
		return n.Str
	case Null:
		return "None"
	case Bool:
		if n.Num != 0 {
			return "True"
		}
		return "False"
	case Float:
		return formatFloat(n.Num)
	default:
		return n.JSON()
	}
}

func formatFloat(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) || math.IsNaN(f) {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(f, 'e', -1, 64)), "+")
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

// Equal is Python's == on known values.
func Equal(a, b *Node) bool {
	if a.Numeric() && b.Numeric() {
		return a.Num == b.Num
	}
	if a.Kind != b.Kind || len(a.Items) != len(b.Items) {
		return false
	}
	if a.Kind != Map {
		return a.Str == b.Str && slices.EqualFunc(a.Items, b.Items, Equal)
	}
	for key, item := range a.Entries() {
		if other := b.Get(key.Str); other == nil || !Equal(item, other) {
			return false
		}
	}
	return true
}

// maxDigits is the longest text that Python reads as an integer.
const maxDigits = 4300

// ParseInt reads digits of any length in a base.
func ParseInt(digits string, base int, pos Pos) (*Node, bool) {
	if i, err := strconv.ParseInt(digits, base, 0); err == nil {
		return NewInt(int(i), pos), true
	}
	if len(digits) > maxDigits {
		return nil, false
	}
	huge, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return nil, false
	}
	rounded, _ := huge.Float64()
	return &Node{Kind: Int, Num: rounded, Str: huge.String(), Pos: pos}, true
}

// ToInt is Python's int.
func (n *Node) ToInt() (converted *Node, ok bool) {
	switch n.Kind {
	case Int:
		return n, true
	case Bool, Float:
		converted, ok = ParseInt(strconv.FormatFloat(math.Trunc(n.Num), 'f', 0, 64), 10, n.Pos)
	case String:
		converted, ok = ParseInt(numberText(n.Str), 10, n.Pos)
	}
	if ok {
		converted.Secret = n.Secret
	}
	return converted, ok
}

// ToNumber reads a value as Heat reads a number: as an integer if it can, or else as a float.
func (n *Node) ToNumber() (*Node, bool) {
	if n.Numeric() {
		return n, true
	}
	if i, ok := n.ToInt(); ok || n.Kind != String {
		return i, ok
	}
	text := numberText(n.Str)
	f, err := strconv.ParseFloat(text, 64)
	if (err != nil && !math.IsInf(f, 0)) || strings.ContainsAny(text, "xX_") {
		return nil, false
	}
	return &Node{Kind: Float, Num: f, Pos: n.Pos, Secret: n.Secret}, true
}

// numberText drops what Python allows in a number: space around it and single underscores within.
func numberText(s string) string {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "_") || strings.HasSuffix(s, "_") || strings.Contains(s, "__") {
		return s
	}
	return strings.ReplaceAll(s, "_", "")
}

// ToBool reads a value as Heat reads a boolean parameter.
func (n *Node) ToBool() (*Node, bool) {
	word := strings.ToLower(strings.TrimSpace(n.Text()))
	yes := slices.Contains([]string{"1", "t", "true", "on", "y", "yes"}, word)
	no := slices.Contains([]string{"0", "f", "false", "off", "n", "no"}, word)
	converted := NewBool(yes, n.Pos)
	converted.Secret = n.Secret
	return converted, yes || no
}

// ToString is Python's str, as a node.
func (n *Node) ToString() *Node {
	if n.Kind == String {
		return n
	}
	if !n.Known() {
		return &Node{Like: String, Pos: n.Pos, Secret: n.Secret}
	}
	return &Node{Kind: String, Str: n.Text(), Pos: n.Pos, Secret: n.Secret}
}

// Split cuts a string into a list of strings.
func (n *Node) Split(separator string) *Node {
	var items []*Node
	for part := range strings.SplitSeq(n.Str, separator) {
		items = append(items, &Node{Kind: String, Str: part, Pos: n.Pos, Secret: n.Secret})
	}
	list := NewList(items, n.Pos)
	list.Secret = n.Secret
	return list
}

// CommaList reads a string as Heat reads a comma-delimited list.
func (n *Node) CommaList() *Node {
	if n.Str == "" {
		return NewList(nil, n.Pos)
	}
	return n.Split(",")
}
