package eval

import (
	"maps"
	"slices"
	"sync"

	"github.com/stoker-k8s/stoker/heatgen/internal/value"
)

// function is an intrinsic function. Heat looks at a call up to three times, and each field is one of them.
type function struct {
	// since is the first version that has the function, inConditions the first that has it in conditions.
	// Empty means none. From version removed on, a call is an error.
	since, inConditions, removed Version

	// shape checks the arguments as they are written. Heat does so even in a disabled resource.
	shape func(c Call) bool
	// validate checks what Heat checks without evaluating the call, and therefore in outputs too.
	validate func(c Call) bool
	// result evaluates the call, given its evaluated arguments.
	result func(c Call, args *value.Node) *value.Node
}

var functions = sync.OnceValue(func() map[string]*function {
	return map[string]*function{
		"get_param":       {since: Icehouse, inConditions: Newton, result: getParam},
		"get_resource":    {since: Icehouse, result: getResource},
		"get_attr":        {since: Icehouse, shape: getAttrShape, result: getAttr},
		"get_file":        {since: Icehouse, result: getFile},
		"resource_facade": {since: Icehouse, shape: facadeShape("metadata", "deletion_policy", "update_policy"), result: facade},

		"list_join":           {since: Icehouse, shape: listJoinShape, result: listJoin},
		"str_replace":         {since: Icehouse, shape: strReplaceShape, result: strReplace},
		"str_replace_strict":  {since: Ocata, shape: strReplaceShape, result: strReplace},
		"str_replace_vstrict": {since: Pike, shape: strReplaceShape, result: strReplace},
		"str_split":           {since: Liberty, shape: strSplitShape, result: strSplit},
		"digest":              {since: Kilo, result: digest},
		"make_url":            {since: Pike, validate: makeURLValidate, result: makeURL},

		"repeat":             {since: Kilo, shape: repeatShape, validate: repeatValidate, result: repeat},
		"map_merge":          {since: Mitaka, result: mapMerge},
		"map_replace":        {since: Newton, result: mapReplace},
		"filter":             {since: Ocata, shape: listShape(2, 2, "[values, list]"), result: filter},
		"list_concat":        {since: Pike, result: listConcat},
		"list_concat_unique": {since: Pike, result: listConcat},
		"contains":           {since: Pike, inConditions: Pike, shape: listShape(2, 2, "[value, list]"), result: contains},
		"yaql":               {since: Newton, inConditions: Pike, shape: yaqlShape, validate: yaqlValidate, result: yaqlResult},

		"if":     {since: Newton, shape: ifShape},
		"equals": {inConditions: Newton, shape: listShape(2, 2, "[value, value]"), result: equals},
		"not":    {inConditions: Newton, shape: notShape, result: not},
		"and":    {inConditions: Newton, shape: listShape(2, many, "[condition, condition, ...]"), result: junction(False)},
		"or":     {inConditions: Newton, shape: listShape(2, many, "[condition, condition, ...]"), result: junction(True)},

		"Ref":                 {since: Icehouse, removed: Juno, result: ref},
		"Fn::Select":          {since: Icehouse, removed: Liberty, shape: listShape(2, 2, "[index, list]"), result: fnSelect},
		"Fn::Join":            {since: Icehouse, removed: Juno, shape: listJoinShape, result: listJoin},
		"Fn::Split":           {since: Icehouse, removed: Juno, shape: listShape(2, 2, "[delimiter, string]"), result: fnSplit},
		"Fn::Replace":         {since: Icehouse, removed: Juno, shape: fnReplaceShape, result: fnReplace},
		"Fn::Base64":          {since: Icehouse, removed: Juno, result: fnBase64},
		"Fn::GetAZs":          {since: Icehouse, removed: Juno, result: unknownResult(value.List)},
		"Fn::MemberListToMap": {since: Icehouse, removed: Juno, shape: listShape(3, 3, "[key name, value name, list]"), result: unknownResult(value.Map)},
		"Fn::ResourceFacade":  {since: Icehouse, removed: Juno, shape: facadeShape("Metadata", "DeletionPolicy", "UpdatePolicy"), result: facade},
	}
})

// Since returns the first version that has a function outside conditions, or "" if there is none.
func Since(name string) Version {
	if fn := functions()[name]; fn != nil {
		return fn.since
	}
	return ""
}

// FunctionNames returns the names of the functions of all versions.
func FunctionNames() []string { return slices.Sorted(maps.Keys(functions())) }

const many = 1 << 30

func listShape(least, most int, usage string) func(Call) bool {
	return func(c Call) bool {
		n := len(c.Args.Elements())
		return (least <= n && n <= most) || c.usage(usage)
	}
}

func unknownResult(like value.Kind) func(Call, *value.Node) *value.Node {
	return func(c Call, _ *value.Node) *value.Node { return c.unknown(like) }
}
