package heatgen

// Value is anything that a template can hold: a literal, a reference or a function call.
type Value interface {
	// tree returns nil, a bool, int, float64, string, []any, mapping or call.
	tree() any
}

// String is a Value that Heat resolves to a string.
type String interface {
	Value
	isString()
}

// Number is a Value that Heat resolves to a number.
type Number interface {
	Value
	isNumber()
}

// Boolean is a Value that Heat resolves to true or false.
type Boolean interface {
	Value
	isBoolean()
}

// List is a Value that Heat resolves to a list.
type List interface {
	Value
	isList()
}

// Map is a Value that Heat resolves to a map.
type Map interface {
	Value
	isMap()
}

// Any is a Value whose type only Heat knows, such as an attribute. It fits every kind of property.
type Any interface {
	String
	Number
	Boolean
	List
	Map
}

// Str is a literal string. It reaches Heat unchanged, whatever it holds.
type Str string

// Int is a literal integer.
type Int int

// Float is a literal number with a fraction.
type Float float64

// Bool is a literal true or false.
type Bool bool

// Seq is a literal list. A nil item is written as null.
type Seq []Value

// Dict is a literal map, written in the order of its keys. A nil value is written as null.
type Dict map[string]Value

// Strs returns a list of literal strings.
func Strs(items ...string) Seq {
	list := make(Seq, len(items))
	for i, item := range items {
		list[i] = Str(item)
	}
	return list
}

// Optional returns s as a literal, or nil if it is empty, which leaves a property out.
func Optional(s string) String {
	if s == "" {
		return nil
	}
	return Str(s)
}

func (s Str) tree() any   { return string(s) }
func (i Int) tree() any   { return int(i) }
func (f Float) tree() any { return float64(f) }
func (b Bool) tree() any  { return bool(b) }
func (s Seq) tree() any   { return trees(s) }
func (d Dict) tree() any  { return literalMapping(d) }

func (Str) isString()   {}
func (Int) isNumber()   {}
func (Float) isNumber() {}
func (Bool) isBoolean() {}
func (Seq) isList()     {}
func (Dict) isMap()     {}

// call is an intrinsic function with its arguments, which are a tree.
type call struct {
	name string
	args any
}

func (c call) tree() any { return c }
func (call) isString()   {}
func (call) isNumber()   {}
func (call) isBoolean()  {}
func (call) isList()     {}
func (call) isMap()      {}
