package brief

import (
	"math/rand/v2"
	"testing"

	"github.com/dogear/dogear/internal/calendar"
)

func TestOnlyARealChangeIsClaimed(t *testing.T) {
	t.Parallel()
	for c, want := range map[change]string{
		{10, 5, 7, 7}: "", {29, 0, 7, 7}: "", {0, 0, 7, 7}: "",
		{60, 40, 7, 7}: "no clear change", {103_000, 100_000, 7, 7}: "no clear change", {2800, 3100, 28, 31}: "no clear change",
		{1200, 1000, 7, 7}: "up 20%", {500, 1000, 7, 7}: "down 50%", {90, 3, 7, 7}: "up from 3", {90, 0, 7, 7}: "up from 0",
		{0, 40, 7, 7}: "down 100%", {3100, 3100, 28, 31}: "up 11% per day",
	} {
		if got := c.words(); got != want {
			t.Errorf("%+v: got %q, want %q", c, got, want)
		}
	}
}

func TestSteadyTrafficIsSeldomCalledAChange(t *testing.T) {
	t.Parallel()
	random, claims := rand.New(rand.NewPCG(1, 0)), 0
	const trials = 5000
	for range trials {
		c := change{daysNow: 7, daysBefore: 7}
		for range 20 + random.IntN(600) {
			*[]*float64{&c.now, &c.before}[random.IntN(2)]++
		}
		if c.isReal() {
			claims++
		}
	}
	if claims > trials/200 {
		t.Errorf("%d of %d steady weeks were called a change", claims, trials)
	}
}

func TestPeriods(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		period    Period
		day, want string
	}{
		{Week, "2026-11-02", "26 October to 1 November 2026"}, {Week, "2026-11-08", "26 October to 1 November 2026"},
		{Week, "2026-11-09", "2 to 8 November 2026"}, {Week, "2027-01-04", "28 December 2026 to 3 January 2027"},
		{Month, "2028-03-31", "February 2028"}, {Month, "2027-01-01", "December 2026"},
	} {
		day, _ := calendar.ParseDay(c.day)
		if days := c.period.Before(day); c.period.name(days) != c.want || c.period.Around(days.To) != days || c.period.Around(day).From != days.To+1 {
			t.Errorf("the %s before %s is %v, want %s", c.period, c.day, days, c.want)
		}
	}
}
