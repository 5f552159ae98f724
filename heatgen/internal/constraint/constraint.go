// Package constraint reads and applies the constraints of parameters and properties.
package constraint

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// The kinds of constraint, by their keys in a template.
const (
	Modulo         = "modulo"
	Range          = "range"
	Length         = "length"
	AllowedValues  = "allowed_values"
	AllowedPattern = "allowed_pattern"
	Custom         = "custom_constraint"
)

// Constraint is one condition on a value.
type Constraint struct {
	Kind string
	// Args is what stands under the key.
	Args *value.Node
	// low and high are min and max, or offset and step. Either may be nil.
	low, high *value.Node
	pattern   *pattern
}

// Parse reads one entry of a list of constraints. If it holds several, Heat uses the first in a fixed order.
func Parse(entry *value.Node, allowModulo bool) (*Constraint, error) {
	for _, kind := range []string{Modulo, Range, Length, AllowedValues, AllowedPattern, Custom} {
		if args := entry.Get(kind); args != nil && (kind != Modulo || allowModulo) {
			c := &Constraint{Kind: kind, Args: args}
			return c, c.parseArgs()
		}
	}
	if entry.Get(Modulo) != nil {
		return nil, errors.New("modulo needs heat_template_version 2017-02-24 or later")
	}
	return nil, errors.New("the entry holds no constraint; a description belongs in the entry that it describes")
}

func (c *Constraint) parseArgs() (err error) {
	switch c.Kind {
	case Range, Length:
		if err := c.parseBounds("min", "max"); err != nil {
			return err
		}
		if c.low == nil && c.high == nil {
			return fmt.Errorf("%s needs min or max", c.Kind)
		}
		if c.Kind == Length && (c.low.Is(value.Float) || c.high.Is(value.Float)) {
			return errors.New("a length is a whole number")
		}
	case Modulo:
		return c.parseModulo()
	case AllowedValues:
		if c.Args.Kind != value.List {
			return fmt.Errorf("allowed_values must be a list, not %s", c.Args.Kind)
		}
	case AllowedPattern:
		if c.Args.Kind != value.String {
			return fmt.Errorf("allowed_pattern must be a string, not %s; quote it", c.Args.Kind)
		}
		c.pattern, err = compile(c.Args.Str)
	}
	return err
}

func (c *Constraint) parseBounds(lowKey, highKey string) error {
	if c.Args.Kind != value.Map {
		return fmt.Errorf("%s must be a map with %s and %s", c.Kind, lowKey, highKey)
	}
	for key, item := range c.Args.Entries() {
		number, ok := item.ToNumber()
		switch {
		case key.Str != lowKey && key.Str != highKey:
			return fmt.Errorf("unknown key %q in %s%s", key.Str, c.Kind, fault.Choices(key, []string{lowKey, highKey}))
		case !ok && !item.Absent():
			return fmt.Errorf("%s of %s must be a number, not %s", key.Str, c.Kind, item.Describe())
		case key.Str == lowKey:
			c.low = number
		default:
			c.high = number
		}
	}
	return nil
}

func (c *Constraint) parseModulo() error {
	if err := c.parseBounds("offset", "step"); err != nil {
		return err
	}
	if c.low == nil || c.high == nil {
		return errors.New("modulo needs step and offset")
	}
	offset, step := c.low.Num, c.high.Num
	if offset != math.Trunc(offset) || step != math.Trunc(step) || math.Abs(offset) >= math.Abs(step) || offset*step < 0 {
		return errors.New("step and offset must be whole numbers of one sign, with offset nearer to 0")
	}
	return nil
}

// Suits reports whether the constraint may be put on values of a kind.
func (c *Constraint) Suits(kind value.Kind) bool {
	switch c.Kind {
	case Range, Modulo:
		return kind == value.Int || kind == value.Float
	case Length:
		return kind == value.String || kind == value.List || kind == value.Map
	case AllowedPattern:
		return kind == value.String
	default:
		return kind != value.Map
	}
}

// Check returns why v, declared to be of a kind, breaks the constraint. The error reads on from the name
// of the thing checked. It is [ErrSlowPattern] if a pattern had to be given up.
func (c *Constraint) Check(v *value.Node, declared value.Kind) error {
	if c.Kind == Custom {
		return checkCustom(c.Args, v)
	}
	if v.Kind == value.Unknown {
		return nil
	}
	switch c.Kind {
	case Length:
		return c.checkLength(v)
	case AllowedValues:
		return c.checkAllowed(v, declared)
	case AllowedPattern:
		return c.pattern.check(v)
	}
	number, ok := v.ToNumber()
	switch {
	case !ok:
		return fmt.Errorf("must be a number, not %s", v.Describe())
	case c.Kind == Range && !c.within(number.Num):
		return fmt.Errorf("must be %s, not %s", c.bounds(), v.Describe())
	case c.Kind == Modulo && number.Num-c.high.Num*math.Floor(number.Num/c.high.Num) != c.low.Num:
		return fmt.Errorf("must be %s plus a multiple of %s, not %s", c.low.Text(), c.high.Text(), v.Describe())
	}
	return nil
}

func (c *Constraint) within(x float64) bool {
	outside := (c.low != nil && x < c.low.Num) || (c.high != nil && x > c.high.Num)
	return !outside
}

func (c *Constraint) bounds() string {
	switch {
	case c.high == nil:
		return "at least " + c.low.Text()
	case c.low == nil:
		return "at most " + c.high.Text()
	default:
		return "from " + c.low.Text() + " to " + c.high.Text()
	}
}

func (c *Constraint) checkLength(v *value.Node) error {
	if !v.MayBe(value.String, value.List, value.Map) {
		return fmt.Errorf("has a length constraint, which Heat cannot apply to %s; quote the value", v.Kind)
	}
	length := len(v.Items) + utf8.RuneCountInString(v.Str)
	switch {
	case c.within(float64(length)):
		return nil
	case v.Secret:
		return fmt.Errorf("must have a length of %s", strings.TrimPrefix(c.bounds(), "from "))
	default:
		return fmt.Errorf("must have a length of %s, not %d", strings.TrimPrefix(c.bounds(), "from "), length)
	}
}

func (c *Constraint) checkAllowed(v *value.Node, declared value.Kind) error {
	allowed, given := c.Args.Items, v.Items
	if v.Kind != value.List {
		converted := make([]*value.Node, 0, len(allowed)+1)
		for _, n := range append(slices.Clip(allowed), v) {
			as, ok := convert(n, declared)
			if !ok {
				return fmt.Errorf("is %s, so it cannot be compared with allowed_values as %s", declared, n.Describe())
			}
			converted = append(converted, as)
		}
		allowed, given = converted[:len(allowed)], converted[len(allowed):]
	}
	for _, item := range given {
		if item.Known() && !slices.ContainsFunc(allowed, func(a *value.Node) bool { return value.Equal(a, item) }) {
			return c.refuse(item)
		}
	}
	return nil
}

func (c *Constraint) refuse(v *value.Node) error {
	if v.Secret {
		return errors.New("is not one of its allowed values")
	}
	var words, quoted []string
	for _, a := range c.Args.Items {
		words, quoted = append(words, a.Text()), append(quoted, a.JSON())
	}
	return fmt.Errorf("must be one of %s, not %s%s", strings.Join(quoted, ", "), v.Describe(), fault.Hint(v, words))
}

func convert(n *value.Node, kind value.Kind) (*value.Node, bool) {
	switch kind {
	case value.Int, value.Float:
		return n.ToNumber()
	case value.String:
		return n.ToString(), true
	case value.Bool:
		return n.ToBool()
	default:
		return n, true
	}
}

// Report reports the error of [Constraint.Check], if any, as a fault of the subject.
func Report(report fault.Sink, kind fault.Kind, pos value.Pos, subject string, err error) {
	if errors.Is(err, ErrSlowPattern) {
		kind = fault.Limit
	}
	report.Reportf(kind, pos, "%s %v", subject, err)
}
