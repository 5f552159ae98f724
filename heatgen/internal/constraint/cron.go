package constraint

import (
	"slices"
	"strconv"
	"strings"
)

// cronField is one column of the dialect of croniter, which Heat uses: seconds come last, and L and # are allowed.
type cronField struct {
	low, high int
	names     string
}

var cronFields = [...]cronField{
	{low: 0, high: 59},
	{low: 0, high: 23},
	{low: 1, high: 31, names: "l"},
	{low: 1, high: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec"},
	{low: 0, high: 7, names: "sun mon tue wed thu fri sat"},
	{low: 0, high: 59},
}

const weekdayColumn = 4

func isCron(s string) bool {
	s = strings.ToLower(s)
	if slices.Contains([]string{"@midnight", "@hourly", "@daily", "@weekly", "@monthly", "@yearly", "@annually"}, s) {
		return true
	}
	columns := strings.Fields(s)
	if len(columns) != len(cronFields) && len(columns) != len(cronFields)-1 {
		return false
	}
	for i, column := range columns {
		for term := range strings.SplitSeq(column, ",") {
			if i == weekdayColumn {
				day, nth, counted := strings.Cut(strings.TrimPrefix(term, "l"), "#")
				if term = day; counted && !(cronField{low: 1, high: 5}).holds(nth) {
					return false
				}
			}
			if !cronFields[i].allows(term) {
				return false
			}
		}
	}
	return true
}

func (f cronField) allows(term string) bool {
	span, step, stepped := strings.Cut(term, "/")
	if n, err := strconv.Atoi(step); stepped && (err != nil || n <= 0) {
		return false
	}
	from, to, ranged := strings.Cut(span, "-")
	if !ranged {
		return span == "*" || f.holds(span)
	}
	first, _ := strconv.Atoi(from)
	last, err := strconv.Atoi(to)
	return f.holds(from) && f.holds(to) && (err != nil || first <= last || f == cronFields[weekdayColumn])
}

func (f cronField) holds(word string) bool {
	if n, err := strconv.Atoi(word); err == nil {
		// croniter reads day and month 0 as 1.
		return (n >= f.low || f.names != "" && n == 0) && n <= f.high
	}
	return slices.Contains(strings.Fields(f.names), word)
}
