package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// plainRows reduces each cell to nil, bool, string, int64, float64, []any or map[string]any,
// so that all formats agree on what a value is.
func plainRows(rows [][]any) ([][]any, error) {
	plain := make([][]any, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			value, err := plainCell(cell)
			if err != nil {
				return nil, err
			}
			plain[i] = append(plain[i], value)
		}
	}
	return plain, nil
}

func plainCell(cell any) (any, error) {
	switch value := reflect.ValueOf(cell); {
	case value.Kind() == reflect.Slice && value.Len() == 0:
		return []any{}, nil
	case value.Kind() == reflect.Map && value.Len() == 0:
		return map[string]any{}, nil
	}
	data, err := json.Marshal(cell)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var plain any
	err = decoder.Decode(&plain)
	return withNumbers(plain), err
}

// withNumbers turns each json.Number into an int64 where it is one.
func withNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		if n, err := value.Int64(); err == nil {
			return n
		}
		f, _ := value.Float64()
		return f
	case []any:
		for i, item := range value {
			value[i] = withNumbers(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = withNumbers(item)
		}
	}
	return value
}

// cellText prints a plain cell as the openstack client does, since scripts compare with True and None.
func cellText(cell any) string {
	if text, ok := cell.(string); ok {
		return Clean(text)
	}
	return Clean(pythonLiteral(cell))
}

func pythonLiteral(value any) string {
	var items []string
	switch value := value.(type) {
	case nil:
		return "None"
	case bool:
		if value {
			return "True"
		}
		return "False"
	case string:
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace(value) + "'"
	case []any:
		for _, item := range value {
			items = append(items, pythonLiteral(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, pythonLiteral(key)+": "+pythonLiteral(value[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return fmt.Sprint(value)
}

func compareCells(a, b any) int {
	x, aIsInt := a.(int64)
	y, bIsInt := b.(int64)
	if aIsInt && bIsInt {
		return cmp.Compare(x, y)
	}
	return strings.Compare(cellText(a), cellText(b))
}
