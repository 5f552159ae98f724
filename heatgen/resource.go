package heatgen

import "reflect"

// Resource is a struct that describes a resource. Each field with a `hot:"name"` tag is a property,
// and holds a Value, a struct of the same kind, or a slice of either. A nil field is left out.
// The packages under heatgen/resource hold common types.
type Resource interface {
	// ResourceType returns Heat's name for the type, such as "OS::Nova::Server".
	ResourceType() string
}

// Generic is a resource of any type, or a nested template if Type names a file.
type Generic struct {
	Type       string
	Properties Dict
}

// ResourceType returns g.Type.
func (g Generic) ResourceType() string { return g.Type }

// ID identifies a thing of the kind R: a resource of the template, or one that exists already.
type ID[R any] interface {
	String
	identifies(*R)
}

// Existing takes a name or id, perhaps from a parameter or an attribute, for that of an R.
func Existing[R any](nameOrID String) ID[R] { return existing[R]{nameOrID} }

type existing[R any] struct{ String }

func (e existing[R]) tree() any   { return treeOf(e.String) }
func (existing[R]) identifies(*R) {} //nolint:unused // It makes the type an ID[R].

// Ref refers to a resource of the type R. As a Value it is get_resource.
type Ref[R any] struct{ name string }

// Name returns the resource's name in its template.
func (r Ref[R]) Name() string { return r.name }

// Attr reads an attribute of the resource, or the part of it at path.
func (r Ref[R]) Attr(attribute string, path ...Value) Any { return GetAttr(r.name, attribute, path...) }

func (r Ref[R]) tree() any   { return call{"get_resource", r.name} }
func (Ref[R]) isString()     {}
func (Ref[R]) isRef()        {}
func (Ref[R]) identifies(*R) {} //nolint:unused // It makes the type an ID[R].

// AnyRef is a Ref of any type.
type AnyRef interface {
	String
	Name() string
	isRef()
}

// DeletionPolicy says what becomes of a resource that leaves its stack.
type DeletionPolicy string

// The deletion policies.
const (
	Delete   DeletionPolicy = "Delete"
	Retain   DeletionPolicy = "Retain"
	Snapshot DeletionPolicy = "Snapshot"
)

// Option sets something of a resource other than a property.
type Option func(*definition)

type definition struct {
	typeName       string
	condition      Condition
	dependsOn      []any
	deletionPolicy DeletionPolicy
	externalID     String
	metadata       Map
	updatePolicy   Map
}

// When makes the resource only where the condition holds. Elsewhere its Ref is null.
func When(c Condition) Option { return func(d *definition) { d.condition = c } }

// DependsOn makes the resource wait for others that it does not refer to.
func DependsOn(refs ...AnyRef) Option {
	return func(d *definition) {
		for _, ref := range refs {
			d.dependsOn = append(d.dependsOn, ref.Name())
		}
	}
}

// AsType writes another type name, which an environment maps to the real one.
func AsType(name string) Option { return func(d *definition) { d.typeName = name } }

// OnDelete sets the deletion policy.
func OnDelete(p DeletionPolicy) Option { return func(d *definition) { d.deletionPolicy = p } }

// External makes the resource stand for one that exists, which Heat neither changes nor deletes.
func External(id String) Option { return func(d *definition) { d.externalID = id } }

// Metadata sets the resource's metadata section.
func Metadata(m Map) Option { return func(d *definition) { d.metadata = m } }

// UpdatePolicy sets the resource's update_policy section.
func UpdatePolicy(m Map) Option { return func(d *definition) { d.updatePolicy = m } }

// Add puts a resource into the template and returns the reference to it.
func Add[R Resource](t *Template, name string, resource R, options ...Option) Ref[R] {
	d := definition{typeName: resource.ResourceType()}
	for _, option := range options {
		option(&d)
	}
	body := mapping{{"type", d.typeName}}.with("condition", conditionTree(d.condition))
	if len(d.dependsOn) > 0 {
		body = body.with("depends_on", d.dependsOn)
	}
	body = body.withText("deletion_policy", string(d.deletionPolicy)).with("external_id", treeOf(d.externalID)).
		with("metadata", treeOf(d.metadata)).with("update_policy", treeOf(d.updatePolicy)).
		with("properties", properties(resource))
	t.add(&t.resources, "resource", name, body)
	return Ref[R]{name}
}

func properties(r Resource) any {
	var tree any
	if generic, ok := reflect.Indirect(reflect.ValueOf(r)).Interface().(Generic); ok {
		tree = generic.Properties.tree()
	} else {
		tree = fields(reflect.ValueOf(r))
	}
	if m, ok := tree.(mapping); ok {
		return m.orNil()
	}
	return tree
}
