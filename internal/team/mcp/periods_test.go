package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/calendar"
)

func TestNamedPeriodsAndWhatTheyAreComparedWith(t *testing.T) {
	t.Parallel()
	today, _ := calendar.ParseDay("2027-03-31") // a Wednesday
	for want, arguments := range map[string]object{
		"{2027-03-31 2027-03-31} {2027-03-30 2027-03-30}": {"period": "today"},
		"{2027-03-30 2027-03-30} {2027-03-29 2027-03-29}": {"period": "yesterday"},
		"{2027-03-25 2027-03-31} {2027-03-18 2027-03-24}": {"period": "last_7_days"},
		"{2027-03-29 2027-03-31} {2027-03-22 2027-03-24}": {"period": "this_week"},
		"{2027-03-22 2027-03-28} {2027-03-15 2027-03-21}": {"period": "last_week"},
		"{2027-03-01 2027-03-31} {2027-02-01 2027-02-28}": {"period": "this_month"},
		"{2027-02-01 2027-02-28} {2027-01-01 2027-01-31}": {"period": "last_month"},
		"{2027-01-03 2027-01-04} {2027-01-01 2027-01-02}": {"from": "2027-01-03", "to": "2027-01-04"},
		"give either":               {},
		"or both `from` and `to`":   {"from": "2027-01-03"},
		"such as last_30_days":      {"period": "today", "to": "2027-01-03"},
		`to: "3 May" is not a date`: {"from": "2027-01-03", "to": "3 May"},
	} {
		if got := fmt.Sprint(daysOf(arguments, today)); !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", arguments, got, want)
		}
	}
}
