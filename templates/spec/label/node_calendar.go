package label

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Calendar is a repeating schedule in the part of systemd's OnCalendar syntax that
// stoker can check before a node boots: [WEEKDAYS] [*-MONTH-DAY] [HOUR:MINUTE[:SECOND]] [UTC].
type Calendar struct {
	text string
	// LongestGap is the longest time between two runs.
	LongestGap time.Duration
}

func (c Calendar) String() string { return c.text }

var calendarWords = map[string]string{
	"minutely": "*:*", "hourly": "*:00", "daily": "00:00", "weekly": "mon", "monthly": "*-*-01",
	"quarterly": "*-01,04,07,10-01", "semiannually": "*-01,07-01", "yearly": "*-01-01", "annually": "*-01-01",
}

var calendarSyntax = regexp.MustCompile(`^(?:([a-z,.]+) )?(?:(?:\*-)?([\d*,./]+)-([\d*,./]+) )?(?:([\d*,./]+):([\d*,./]+)(?::([\d*,./]+))? )?$`)

func parseCalendar(text string) (Calendar, error) {
	text = strings.Join(strings.Fields(strings.ToLower(text)), " ")
	expression, utc := strings.CutSuffix(text, " utc")
	if utc {
		text = expression + " UTC"
	}
	bad := fmt.Errorf("%q is not a schedule such as daily, \"Mon..Fri 03:00\" or \"*-*-01,15 02:30 UTC\"", text)
	m := calendarSyntax.FindStringSubmatch(cmp.Or(calendarWords[expression], expression) + " ")
	if m == nil {
		return Calendar{}, bad
	}
	weekdays, months, days := weekdayValues(m[1]), calendarValues(cmp.Or(m[2], "*"), 1, 12), calendarValues(cmp.Or(m[3], "*"), 1, 31)
	hours, minutes, seconds := calendarValues(cmp.Or(m[4], "0"), 0, 23), calendarValues(cmp.Or(m[5], "0"), 0, 59), calendarValues(cmp.Or(m[6], "0"), 0, 59)
	if weekdays == nil || months == nil || days == nil || hours == nil || minutes == nil || seconds == nil {
		return Calendar{}, bad
	}
	var times []time.Duration
	for _, hour := range hours {
		for _, minute := range minutes {
			times = append(times, time.Duration(hour*60+minute)*time.Minute)
		}
	}
	gap := longestGap(times, func(day time.Time) bool {
		mondayFirst := (int(day.Weekday()) + 6) % 7
		return slices.Contains(weekdays, mondayFirst) && slices.Contains(months, int(day.Month())) && slices.Contains(days, day.Day())
	})
	if gap == 0 {
		return Calendar{}, fmt.Errorf("%q hardly ever comes", text)
	}
	return Calendar{text: text, LongestGap: gap}, nil
}

// longestGap walks 28 years, after which dates fall on the same weekdays again. It is 0 without two runs.
func longestGap(times []time.Duration, runsOn func(day time.Time) bool) time.Duration {
	var gap time.Duration
	var last time.Time
	for day := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() <= 2028; day = day.Add(24 * time.Hour) {
		if runsOn(day) {
			if !last.IsZero() {
				gap = max(gap, day.Add(times[0]).Sub(last))
			}
			last = day.Add(times[len(times)-1])
		}
	}
	for i := 1; gap > 0 && i < len(times); i++ {
		gap = max(gap, times[i]-times[i-1])
	}
	return gap
}

var calendarItem = regexp.MustCompile(`^(\d{1,2})(?:\.\.(\d{1,2}))?(?:/([1-9]\d?))?$`)

// calendarValues expands a field such as 1,10..20/5 in order. It is nil if systemd would refuse the field.
func calendarValues(field string, low, high int) []int {
	if field == "*" {
		field = strconv.Itoa(low) + "/1"
	}
	var values []int
	for item := range strings.SplitSeq(field, ",") {
		m := calendarItem.FindStringSubmatch(item)
		if m == nil {
			return nil
		}
		first, _ := strconv.Atoi(m[1])
		last, _ := strconv.Atoi(cmp.Or(m[2], m[1]))
		step, _ := strconv.Atoi(cmp.Or(m[3], "1"))
		if m[2] == "" && m[3] != "" {
			last = high
		}
		if first < low || last > high || first > last || m[3] != "" && first+step > last {
			return nil
		}
		for value := first; value <= last; value += step {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values
}

var weekdayNumbers = strings.NewReplacer(
	"monday", "00", "tuesday", "01", "wednesday", "02", "thursday", "03", "friday", "04", "saturday", "05", "sunday", "06",
	"mon", "00", "tue", "01", "wed", "02", "thu", "03", "fri", "04", "sat", "05", "sun", "06")

func weekdayValues(field string) []int {
	return calendarValues(cmp.Or(weekdayNumbers.Replace(field), "*"), 0, 6)
}
