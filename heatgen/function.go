package heatgen

import (
	"slices"
	"strings"
)

// functionNames are the keys that Heat takes for a call when they stand alone in a map.
var functionNames = []string{
	"Ref", "contains", "digest", "filter", "get_attr", "get_file", "get_param", "get_resource", "if",
	"list_concat", "list_concat_unique", "list_join", "make_url", "map_merge", "map_replace", "repeat",
	"resource_facade", "str_replace", "str_replace_strict", "str_replace_vstrict", "str_split", "yaql",
}

func isFunctionName(key string) bool {
	return slices.Contains(functionNames, key) || strings.HasPrefix(key, "Fn::")
}

// The pseudo parameters, which every stack has.
var (
	StackName String = call{"get_param", "OS::stack_name"}
	StackID   String = call{"get_param", "OS::stack_id"}
	ProjectID String = call{"get_param", "OS::project_id"}
)

// GetParam reads a parameter by name, or the part of it at path.
// Prefer the Param that AddParameter returns.
func GetParam(name string, path ...Value) Any {
	if len(path) == 0 {
		return call{"get_param", name}
	}
	return call{"get_param", append([]any{name}, trees(path)...)}
}

// GetResource is the id of a resource, by name. Prefer the Ref that Add returns.
func GetResource(name string) String { return call{"get_resource", name} }

// GetAttr reads an attribute of a resource by name, or the part of it at path.
// An empty attribute gives a map of them all. Prefer Ref.Attr.
func GetAttr(resource, attribute string, path ...Value) Any {
	if attribute == "" {
		return call{"get_attr", []any{resource}}
	}
	return call{"get_attr", append([]any{resource, attribute}, trees(path)...)}
}

// GetFile is the content of a file that is sent with the template.
func GetFile(name string) String { return call{"get_file", name} }

// ResourceFacade reads "metadata", "deletion_policy" or "update_policy" of the resource that a nested template stands for.
func ResourceFacade(section string) Any { return call{"resource_facade", section} }

// If is then where the condition holds, and otherwise elsewhere.
func If(c Condition, then, otherwise Value) Any {
	return call{"if", []any{conditionTree(c), treeOf(then), treeOf(otherwise)}}
}

// OnlyIf is v where the condition holds, and leaves the property or item out elsewhere. It needs Wallaby.
// Inside a resource, Heat 19 fails on it when the condition is false; Check reports that.
func OnlyIf(c Condition, v Value) Any { return call{"if", []any{conditionTree(c), treeOf(v)}} }

// StrReplace replaces each key of params in template by its value.
func StrReplace(template String, params Map) String { return replace("str_replace", template, params) }

// StrReplaceStrict is StrReplace, but fails if template lacks a key.
func StrReplaceStrict(template String, params Map) String {
	return replace("str_replace_strict", template, params)
}

// StrReplaceVeryStrict is StrReplaceStrict, but also fails if a value is empty.
func StrReplaceVeryStrict(template String, params Map) String {
	return replace("str_replace_vstrict", template, params)
}

func replace(name string, template String, params Map) call {
	return call{name, mapping{{"template", treeOf(template)}, {"params", treeOf(params)}}}
}

// StrSplit cuts s at each separator.
func StrSplit(separator string, s String) List { return call{"str_split", []any{separator, treeOf(s)}} }

// StrSplitAt is one piece of StrSplit, counted from 0.
func StrSplitAt(separator string, s String, index Number) String {
	return call{"str_split", []any{separator, treeOf(s), treeOf(index)}}
}

// ListJoin joins the items of the lists into one string.
func ListJoin(separator string, lists ...List) String {
	return call{"list_join", append([]any{separator}, trees(lists)...)}
}

// ListConcat puts the lists one after another.
func ListConcat(lists ...List) List { return call{"list_concat", trees(lists)} }

// ListConcatUnique is ListConcat without repeated items.
func ListConcatUnique(lists ...List) List { return call{"list_concat_unique", trees(lists)} }

// Filter is list without the items that are in unwanted.
func Filter(unwanted Seq, list List) List {
	return call{"filter", []any{trees(unwanted), treeOf(list)}}
}

// Repeat fills template once for each combination of the lists in forEach, whose keys are the placeholders.
func Repeat(forEach Dict, template Value) List {
	return call{"repeat", mapping{{"for_each", treeOf(forEach)}, {"template", treeOf(template)}}}
}

// RepeatZipped is Repeat over lists of one length, which it walks side by side.
func RepeatZipped(forEach Dict, template Value) List {
	return call{"repeat", mapping{{"for_each", treeOf(forEach)}, {"template", treeOf(template)}, {"permutations", false}}}
}

// MapMerge joins maps. Of equal keys, the last wins.
func MapMerge(maps ...Map) Map { return call{"map_merge", trees(maps)} }

// MapReplace renames the keys and replaces the values of m. Either of keys and values may be nil.
func MapReplace(m, keys, values Map) Map {
	return call{"map_replace", []any{treeOf(m), mapping{}.with("keys", treeOf(keys)).with("values", treeOf(values))}}
}

// Digest is the hash of s in hexadecimal, by an algorithm such as "sha256".
func Digest(algorithm string, s String) String { return call{"digest", []any{algorithm, treeOf(s)}} }

// URL holds the parts that MakeURL joins. Each may be nil.
type URL struct {
	Scheme, Username, Password, Host String
	Port                             Number
	Path                             String
	Query                            Map
	Fragment                         String
}

// MakeURL builds a URL, and escapes its parts.
func MakeURL(u URL) String {
	return call{"make_url", mapping{}.
		with("scheme", treeOf(u.Scheme)).with("username", treeOf(u.Username)).with("password", treeOf(u.Password)).
		with("host", treeOf(u.Host)).with("port", treeOf(u.Port)).with("path", treeOf(u.Path)).
		with("query", treeOf(u.Query)).with("fragment", treeOf(u.Fragment))}
}

// YAQL evaluates an expression in which $.data is data.
func YAQL(expression string, data Value) Any {
	return call{"yaql", mapping{{"expression", expression}}.with("data", treeOf(data))}
}
