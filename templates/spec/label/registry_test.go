package label

import (
	"os"
	"strings"
	"testing"
)

func TestDeclarationsAreSound(t *testing.T) {
	for _, info := range All() {
		if !strings.HasSuffix(info.Doc, ".") {
			t.Errorf("%s: the description %q is not a sentence", info.Name, info.Doc)
		}
		if info.Status != Supported {
			continue
		}
		// An example must survive the command line, and its canonical form must be stable.
		set, err := Split(info.Name + "=" + info.Example + ",availability_zone=")
		if err != nil || info.Example == "" || set[info.Name] != info.Example {
			t.Errorf("%s: the example %q splits into %v, %v", info.Name, info.Example, set, err)
		}
		once, warnings, err := Normalize(set)
		if err != nil || len(warnings) > 0 {
			t.Errorf("%s: example: %v, %v", info.Name, warnings, err)
		}
		if twice, _, err := Normalize(once); err != nil || twice[info.Name] != once[info.Name] {
			t.Errorf("%s: %q becomes %q, %v", info.Name, once[info.Name], twice[info.Name], err)
		}
	}
}

func TestDefaultsAreCanonical(t *testing.T) {
	for name, info := range declared {
		if info.defaultValue == "" {
			continue
		}
		if got, err := info.canonical(info.defaultValue); err != nil || got != info.defaultValue {
			t.Errorf("%s: the default %q reads as %q, %v", name, info.defaultValue, got, err)
		}
	}
}

// The file lists the labels of Magnum's Heat driver and of both Cluster API drivers.
func TestEveryMagnumLabelIsKnown(t *testing.T) {
	data, err := os.ReadFile("testdata/magnum-labels.txt")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(data)) {
		info, known := Lookup(name)
		if !known {
			t.Errorf("%s is unknown", name)
		}
		if _, warnings, _ := Normalize(Set{name: "x"}); info.Status != Supported && !strings.Contains(strings.Join(warnings, "\n"), name) {
			t.Errorf("%s has no effect and no warning", name)
		}
	}
}

func TestDeclaredLabelsLeaveTheForeignTables(t *testing.T) {
	for _, table := range foreignTables {
		for _, group := range table.groups {
			for name := range strings.FieldsSeq(group.names) {
				if declared[name] != nil {
					t.Errorf("%s is declared now; take it out of foreign.go", name)
				}
			}
		}
	}
}
