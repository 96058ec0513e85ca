package clickhouse

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// Funnel has windowFunnel see each step that a row fits at a moment of its own: the row's millisecond, then its place in the
// day, then the step, the last first. So events are in the order of the fold, and one takes only one step.
func (c counter) Funnel(ctx context.Context, of *explore.Query, pass *explore.FunnelPass, fn func(string, int, int64) error) error {
	// A day has under half as many rows as places, which leaves a window a margin that no place can cross.
	const places, steps = 1 << 16, explore.MaxSteps
	s := c.selection(of)
	var fits, isStep []string
	for i, step := range pass.Steps {
		fits = append(fits, fmt.Sprintf("if(%s, %d, 0)", s.meets(explore.IsView|explore.IsAction, step.Where), 1<<i))
		isStep = append(isStep, fmt.Sprint("step = ", i))
	}
	values := "emptyArrayString()"
	if len(pass.By) > 0 {
		values = s.values(explore.Find(pass.By[0]))
	}
	window := (time.Duration(pass.WindowHours)*time.Hour).Milliseconds()*places*steps + places*steps/2
	return s.each(ctx, fmt.Sprintf(`SELECT value, reached, count() FROM (
			SELECT windowFunnel(%[1]s)(moment, %[2]s) AS reached, argMinIf(row_values, moment, step = 0) AS first_values
			FROM (
				SELECT visitor, row_values, step, toUInt64((ms * %[3]d + n) * %[4]d + %[4]d - 1 - step) AS moment
				FROM (SELECT visitor, ms, n, %[5]s AS row_values, toUInt16(%[6]s) AS fitting FROM %[7]s WHERE %[8]s)
				ARRAY JOIN bitPositionsToArray(fitting) AS step
			) GROUP BY visitor HAVING reached > 0
		) ARRAY JOIN arrayPushFront(first_values, %[9]s) AS value GROUP BY value, reached`,
		s.Uint(uint64(window)), strings.Join(isStep, ", "), places, steps, values, strings.Join(fits, " + "), rangeRows, and(s.kept().own, "fitting != 0"), none,
	), func(r *wire.Reader) error { return fn(r.Text(), int(r.Uint(1)), r.Int()) })
}
