package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/stoker-k8s/stoker/internal/suggest"
)

// FormatFlags returns -f and -c, for a command that calls PrintRecord or PrintList.
func FormatFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name: "format", Aliases: []string{"f"}, Value: "table", Usage: "output `FORMAT`: table, json, yaml, value or csv",
			Validator: oneOf("table", "json", "yaml", "value", "csv"),
		},
		&cli.StringSliceFlag{Name: "column", Aliases: []string{"c"}, Usage: "print only this `COLUMN`"},
	}
}

// ListFlags returns FormatFlags and the flags by which PrintList sorts and cuts a list.
func ListFlags() []cli.Flag {
	return append(FormatFlags(),
		&cli.StringFlag{Name: "sort-key", Aliases: []string{"sort-column"}, Usage: "sort by `COLUMN`"},
		&cli.StringFlag{Name: "sort-dir", Value: "asc", Usage: "sort in `DIRECTION` asc or desc", Validator: oneOf("asc", "desc")},
		&cli.UintFlag{Name: "limit", Usage: "print at most `N` rows", HideDefault: true},
	)
}

// Field is one line of a record. Its value is anything that encoding/json takes.
type Field struct {
	Name  string
	Value any
}

// A sheet is what gets printed: plain cells under the chosen columns.
type sheet struct {
	columns []string
	rows    [][]any
	// record is set if the one row is shown as fields and values.
	record bool
}

// PrintRecord prints one object in the format that the command's flags ask for.
func PrintRecord(cmd *cli.Command, fields []Field) error {
	s := sheet{rows: [][]any{nil}, record: true}
	for _, field := range fields {
		s.columns = append(s.columns, field.Name)
		s.rows[0] = append(s.rows[0], field.Value)
	}
	return s.print(cmd)
}

// PrintList prints rows, each with a cell for each column, in the format that the command's flags ask for.
func PrintList(cmd *cli.Command, columns []string, rows [][]any) error {
	return sheet{columns: columns, rows: rows}.print(cmd)
}

// CheckColumns refuses a -c that names none of the columns. A command calls it before it changes anything.
func CheckColumns(cmd *cli.Command, columns []string) error {
	_, err := chosenColumns(cmd, columns)
	return err
}

func (s sheet) print(cmd *cli.Command) error {
	chosen, err := chosenColumns(cmd, s.columns)
	if err != nil {
		return err
	}
	if s.rows, err = plainRows(s.rows); err != nil {
		return err
	}
	if err := s.arrange(cmd); err != nil {
		return err
	}
	s.columns = pick(s.columns, chosen)
	for i, row := range s.rows {
		s.rows[i] = pick(row, chosen)
	}
	out := From(cmd).Stdout
	switch strings.ToLower(cmd.String("format")) {
	case "json":
		return s.writeJSON(out)
	case "yaml":
		return s.writeYAML(out)
	case "value":
		return s.writeValues(out)
	case "csv":
		return s.writeCSV(out)
	}
	return s.writeTable(out)
}

// chosenColumns returns indexes in the order of columns, whatever the order of the flags, as the openstack client does.
func chosenColumns(cmd *cli.Command, columns []string) ([]int, error) {
	names := cmd.StringSlice("column")
	if len(names) == 0 {
		names = columns
	}
	var chosen []int
	for _, name := range names {
		i, err := columnIndex(columns, name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, i)
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

func columnIndex(columns []string, name string) (int, error) {
	fold := func(text string) string {
		return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(text)), " ", "_")
	}
	if i := slices.IndexFunc(columns, func(column string) bool { return fold(column) == fold(name) }); i >= 0 {
		return i, nil
	}
	return 0, Usagef("unknown column %q%s", name, cmp.Or(suggest.Hint(name, columns), "; there are: "+strings.Join(columns, ", ")))
}

// arrange applies ListFlags, if the command has them.
func (s *sheet) arrange(cmd *cli.Command) error {
	if key := cmd.String("sort-key"); key != "" {
		column, err := columnIndex(s.columns, key)
		if err != nil {
			return err
		}
		slices.SortStableFunc(s.rows, func(a, b []any) int { return compareCells(a[column], b[column]) })
	}
	if strings.EqualFold(cmd.String("sort-dir"), "desc") {
		slices.Reverse(s.rows)
	}
	if limit := cmd.Uint("limit"); limit > 0 && limit < uint(len(s.rows)) {
		s.rows = s.rows[:limit]
	}
	return nil
}

func pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = all[index]
	}
	return picked
}
