package console

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/term"
	"gopkg.in/yaml.v3"
)

func (s sheet) writeTable(w io.Writer) error {
	if s.record {
		fields := sheet{columns: []string{"Field", "Value"}}
		for i, name := range s.columns {
			fields.rows = append(fields.rows, []any{name, s.rows[0][i]})
		}
		s = fields
	}
	t := table.NewWriter()
	t.Style().Format.Header = text.FormatDefault
	widths := make([]int, len(s.columns))
	toRow := func(cells []string) (row table.Row) {
		for i, cell := range cells {
			widths[i] = max(widths[i], text.LongestLineLen(cell))
			row = append(row, cell)
		}
		return row
	}
	t.AppendHeader(toRow(s.columns))
	for _, row := range s.rows {
		t.AppendRow(toRow(rowText(row, cellText)))
	}
	t.SetColumnConfigs(fitWidths(widths, terminalWidth(w)))
	_, err := fmt.Fprintln(w, t.Render())
	return err
}

// terminalWidth is 0 if w is no terminal.
func terminalWidth(w io.Writer) int {
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return width
		}
	}
	return 0
}

// fitWidths wraps the widest columns until the table fits, but never so far that a UUID breaks.
func fitWidths(widths []int, limit int) []table.ColumnConfig {
	const narrowest, border = 36, len("| ") + len(" ")
	if limit == 0 {
		return nil
	}
	tableWidth := func(most int) int {
		total := len("|")
		for _, width := range widths {
			total += min(width, most) + border
		}
		return total
	}
	most := max(limit, narrowest)
	for most > narrowest && tableWidth(most) > limit {
		most--
	}
	var configs []table.ColumnConfig
	for i, width := range widths {
		if width > most {
			configs = append(configs, table.ColumnConfig{Number: i + 1, WidthMax: most, WidthMaxEnforcer: text.WrapSoft})
		}
	}
	return configs
}

func rowText(row []any, format func(any) string) []string {
	texts := make([]string, len(row))
	for i, cell := range row {
		texts[i] = format(cell)
	}
	return texts
}

// writeValues puts each field of a record, or each row of a list, on exactly one line.
func (s sheet) writeValues(w io.Writer) error {
	separator := " "
	if s.record {
		separator = "\n"
	}
	oneLine := func(cell any) string { return strings.ReplaceAll(cellText(cell), "\n", " ") }
	var out strings.Builder
	for _, row := range s.rows {
		out.WriteString(strings.Join(rowText(row, oneLine), separator) + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// writeCSV quotes all but numbers, as the openstack client does and encoding/csv cannot.
func (s sheet) writeCSV(w io.Writer) error {
	var out strings.Builder
	out.WriteString(`"` + strings.Join(s.columns, `","`) + "\"\n")
	for _, row := range s.rows {
		out.WriteString(strings.Join(rowText(row, csvCell), ",") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func csvCell(cell any) string {
	switch cell.(type) {
	case nil:
		return `""`
	case int64, float64, bool:
		return cellText(cell)
	}
	content := cellText(cell)
	// A spreadsheet would run such a cell as a formula.
	if start := strings.TrimSpace(content); len(start) > 1 && strings.ContainsAny(start[:1], "=+-@") {
		content = "'" + content
	}
	return `"` + strings.ReplaceAll(content, `"`, `""`) + `"`
}

// An object is a row that keeps the order of its columns in JSON and YAML.
type object struct {
	keys   []string
	values []any
}

func (s sheet) objects() any {
	objects := make([]object, len(s.rows))
	for i, row := range s.rows {
		objects[i] = object{s.columns, row}
	}
	if s.record {
		return objects[0]
	}
	return objects
}

func (o object) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := jsonEncoder(out)
	for i, key := range o.keys {
		if i > 0 {
			out.WriteByte(',')
		}
		fmt.Fprintf(out, "%q:", key)
		if err := encoder.Encode(o.values[i]); err != nil {
			return nil, err
		}
	}
	return append(out.Bytes(), '}'), nil
}

func (o object) MarshalYAML() (any, error) {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for i, key := range o.keys {
		var pair yaml.Node
		if err := pair.Encode(map[string]any{key: o.values[i]}); err != nil {
			return nil, err
		}
		mapping.Content = append(mapping.Content, pair.Content...)
	}
	return mapping, nil
}

func jsonEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder
}

func (s sheet) writeJSON(w io.Writer) error {
	var out strings.Builder
	if err := jsonEncoder(&out).Encode(s.objects()); err != nil {
		return err
	}
	// The encoder lets some control characters through. Clean's escapes are JSON's, so no value changes.
	_, err := io.WriteString(w, Clean(out.String()))
	return err
}

func (s sheet) writeYAML(w io.Writer) error {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(s.objects()); err != nil {
		return err
	}
	_, err := io.WriteString(w, Clean(out.String()))
	return err
}
