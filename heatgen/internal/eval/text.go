package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stoker-k8s/stoker/heatgen/internal/fault"
	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

func listJoinShape(c Call) bool {
	if c.e.has(Liberty) {
		return listShape(2, many, "[delimiter, list, ...]")(c)
	}
	return listShape(2, 2, "[delimiter, list] before version "+string(Liberty))(c)
}

func listJoin(c Call, args *value.Node) *value.Node {
	if args.Kind != value.List || len(args.Items) < 2 {
		return c.unknown(value.String) // an "if" has omitted an argument, or may do so
	}
	kinds := []value.Kind{value.String, value.Null}
	if c.e.has(Liberty) {
		kinds = append(kinds, value.List, value.Map)
	}
	delimiter := args.Items[0]
	known := c.expect(delimiter, "the delimiter", value.String)
	var parts []string
	for _, list := range args.Items[1:] {
		if list.Absent() || list.Falsy() && c.e.has(Liberty) {
			continue
		}
		known = c.expect(list, "what to join", value.List) && known
		for _, item := range list.Elements() {
			known = c.expect(item, "an item", kinds...) && item.Known() && known
			parts = append(parts, insertion(item))
		}
	}
	if !known {
		return c.unknown(value.String)
	}
	if len(delimiter.Str)*len(parts) > value.MaxSize {
		return c.e.tooLarge(c.Pos)
	}
	return c.text(strings.Join(parts, delimiter.Str))
}

// text returns a string that the call has made, and charges for its memory.
func (c Call) text(s string) *value.Node {
	c.e.Spend(len(s)/2, c.Pos)
	return value.NewString(s, c.Pos)
}

// insertion is the text that stands for a value within a string.
func insertion(n *value.Node) string {
	switch n.Kind {
	case value.Null:
		return ""
	case value.List, value.Map:
		return n.SortedJSON()
	default:
		return n.Text()
	}
}

func strReplaceShape(c Call) bool {
	return c.checkKeys("a map with template and params", "template", "params") &&
		c.expect(c.Args.Get("params"), "params", value.Map)
}

func strReplace(c Call, args *value.Node) *value.Node {
	return c.replace(field(args, "template"), field(args, "params"))
}

func fnReplaceShape(c Call) bool {
	return listShape(2, 2, "[params, template]")(c) && c.expect(c.Args.Items[0], "params", value.Map)
}

func fnReplace(c Call, args *value.Node) *value.Node {
	if pair, ok := c.arguments(args, 2, "[params, template]"); ok {
		return c.replace(pair[1], pair[0])
	}
	return c.unknown(value.String)
}

func (c Call) replace(template, params *value.Node) *value.Node {
	templateKnown := c.expect(template, "the template", value.String)
	if !c.expect(params, "params", value.Map) || !c.checkReplacements(params) || !templateKnown {
		return c.unknown(value.String)
	}
	r := replacer{room: value.MaxSize - len(template.Str)}
	for key, item := range params.Entries() {
		r.replacements = append(r.replacements, replacement{key: key, text: insertion(item), optional: item.Optional})
	}
	slices.SortFunc(r.replacements, func(a, b replacement) int {
		return cmp.Or(len(b.key.Str)-len(a.key.Str), strings.Compare(a.key.Str, b.key.Str))
	})
	const bytesSearchedPerUnit = 32
	if !c.e.Spend(len(template.Str)*len(r.replacements)/bytesSearchedPerUnit, c.Pos) {
		return c.unknown(value.String)
	}
	r.write(template.Str, r.replacements)
	if r.room < 0 || !c.e.Spend(r.searches, c.Pos) {
		return c.e.tooLarge(c.Pos)
	}
	for _, p := range r.replacements {
		if !p.used && !p.optional && strings.HasSuffix(c.Name, "strict") {
			c.fail(p.key.Pos, "does not find %s in the template", p.key.Describe())
		}
	}
	if !params.Known() {
		return c.unknown(value.String)
	}
	return c.text(r.out.String())
}

func (c Call) checkReplacements(params *value.Node) bool {
	ok := true
	for key, item := range params.Entries() {
		switch {
		case key.Str == "":
			ok = c.fail(key.Pos, "cannot replace the empty string")
		case !c.e.has(Liberty) && !item.MayBe(value.String, value.Null, value.Int, value.Float, value.Bool):
			ok = c.fail(item.Pos, "cannot insert %s before version %s", item.Shape(), Liberty)
		case c.Name == "str_replace_vstrict" && item.Falsy() && !item.Numeric():
			ok = c.fail(item.Pos, "needs a value for %s that is not empty, not %s", key.Describe(), item.Describe())
		}
	}
	return ok
}

type replacement struct {
	key            *value.Node
	text           string
	used, optional bool
}

// replacer replaces longer keys first, and never within text that it has inserted.
type replacer struct {
	replacements   []replacement
	out            strings.Builder
	room, searches int
}

func (r *replacer) write(text string, remaining []replacement) {
	const searchCost, mostSearches = 8, 64 << 20
	for ; len(remaining) > 0 && text != "" && r.room >= 0; remaining = remaining[1:] {
		for p := &remaining[0]; r.room >= 0; {
			if r.searches += searchCost; r.searches > mostSearches {
				r.room = -1
			}
			before, after, found := strings.Cut(text, p.key.Str)
			if !found {
				break
			}
			r.write(before, remaining[1:])
			r.out.WriteString(p.text)
			r.room -= len(p.text) - len(p.key.Str)
			p.used, text = true, after
		}
	}
	r.out.WriteString(text)
}

const strSplitForm = "[delimiter, string] or [delimiter, string, index]"

func strSplitShape(c Call) bool {
	return c.Args.Kind != value.String && !c.writtenMap(c.Args) || c.usage(strSplitForm)
}

func strSplit(c Call, args *value.Node) *value.Node {
	list, ok := c.arguments(args, 2, strSplitForm)
	if !ok {
		return c.unknown(value.Unknown)
	}
	if list[1].Absent() {
		return list[1]
	}
	parts := c.split(list[0], list[1])
	if len(list) == 2 {
		return parts
	}
	index := list[2]
	if _, ok := index.ToInt(); !ok && index.Kind != value.Unknown {
		return c.failed(index.Pos, "needs a number as the index, not %s", index.Describe())
	}
	if parts.Kind == value.Unknown || index.Kind == value.Unknown {
		return c.unknown(value.String)
	}
	if part := element(parts, index); part != nil {
		return part
	}
	return c.failed(index.Pos, "has no part with the index %s", index.Describe())
}

func (c Call) split(delimiter, text *value.Node) *value.Node {
	known := c.expect(text, "what to split", value.String)
	if delimiter.Absent() || !c.expect(delimiter, "the delimiter", value.String) || !known {
		return c.unknown(value.List)
	}
	if delimiter.Str == "" {
		return c.failed(delimiter.Pos, "needs a delimiter that is not empty")
	}
	if !c.e.Spend(madeNodeCost*strings.Count(text.Str, delimiter.Str), c.Pos) {
		return c.unknown(value.List)
	}
	return text.At(c.Pos).Split(delimiter.Str)
}

func fnSplit(c Call, args *value.Node) *value.Node {
	if pair, ok := c.arguments(args, 2, "[delimiter, string]"); ok {
		return c.split(pair[0], pair[1])
	}
	return c.unknown(value.List)
}

func fnBase64(c Call, text *value.Node) *value.Node {
	if c.expect(text, "its argument", value.String) {
		return text
	}
	return c.unknown(value.String)
}

var digestAlgorithms = []string{
	"md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha512_224", "sha512_256", "sha3_224", "sha3_256",
	"sha3_384", "sha3_512", "blake2b", "blake2s", "sm3", "ripemd160", "md5-sha1",
}

// digest leaves its result unknown: no check depends on the digits.
func digest(c Call, args *value.Node) *value.Node {
	const form = "[algorithm, string]"
	pair, ok := c.arguments(args, 2, form)
	if !ok || len(pair) > 2 && !c.usage(form) {
		return c.unknown(value.String)
	}
	if name := pair[0]; c.expect(name, "the algorithm", value.String) && !slices.Contains(digestAlgorithms, strings.ToLower(name.Str)) {
		c.fail(name.Pos, "has no algorithm %s%s", name.Describe(), fault.Choices(name, digestAlgorithms))
	}
	if c.expect(pair[1], "what to digest", value.String) && strings.ContainsFunc(pair[1].Str, func(r rune) bool { return r > 0xff }) {
		c.fail(pair[1].Pos, "takes only Latin-1 text")
	}
	return c.unknown(value.String)
}

var urlParts = []string{"scheme", "username", "password", "host", "port", "path", "query", "fragment"}

func makeURLValidate(c Call) bool {
	return c.checkKeys("a map of "+strings.Join(urlParts, ", ")) &&
		!c.e.report.UnknownKeys(fault.Function, c.Args, c.Name, urlParts...) && c.checkURLParts(c.Args)
}

func (c Call) checkURLParts(args *value.Node) bool {
	ok := true
	for key, part := range args.Entries() {
		if part.Kind == value.Unknown || c.e.IsCall(part) {
			continue
		}
		switch key.Str {
		case "query":
			ok = c.expect(part, key.Str, value.Map) && ok
		case "port":
			if port, isNumber := part.ToInt(); !isNumber || port.Num < 1 || port.Num > 65535 {
				ok = c.fail(part.Pos, "needs a port from 1 to 65535, not %s", part.Describe())
			}
		default:
			ok = c.expect(part, key.Str, value.String) && ok
		}
	}
	return ok
}

func makeURL(c Call, args *value.Node) *value.Node {
	if scheme := field(args, "scheme"); makeURLValidate(c) && c.checkURLParts(args) && strings.Contains(scheme.Str, ":") {
		c.fail(scheme.Pos, "needs a scheme without a colon")
	}
	return c.unknown(value.String)
}
