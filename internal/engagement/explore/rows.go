package explore

import (
	"context"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
)

// Rows is the way in which a store's rows get counted: Scanned or Counted. Each method follows the scan's prepare.
type Rows interface {
	tables(ctx context.Context, sc *scan) ([]*Table, error)
	funnel(ctx context.Context, sc *scan, pass *FunnelPass) (*Funnel, error)
	credit(ctx context.Context, sc *scan, pass creditPass) (map[dayGoal]*Credits, error)
	views(ctx context.Context, sc *scan, feed *viewFeed) error
}

// Scanned are Rows that a store only keeps, as day columns. It gives fn, in turn, all the parts of those days, with the columns of those names.
type Scanned func(ctx context.Context, days calendar.Range, names []string, fn func(*daycolumn.Slice) error) error

// Counted are Rows that a store counts itself.
type Counted struct{ Counter }

// Counter answers queries of the rows that Fold gave, as a scan of them would. Counts of different visitors add up,
// so it may give any of them in several parts. It stops at fn's first error, and calls fn from one goroutine at a time.
type Counter interface {
	// Sums gives each group of each of q's groupings. In a query that is Freezing, the busiest come first.
	Sums(ctx context.Context, q *Query, fn func(grouping int, keys []string, total *Total) error) error
	// Kept gives the Unix millisecond and the Row.StoredID of each kept row that has one.
	Kept(ctx context.Context, q *Query, fn func(ms int64, id uint32) error) error
	// Funnel gives how many visitors took just that many steps: all of them under NoValue, and again under each value of pass.By.
	Funnel(ctx context.Context, q *Query, pass *FunnelPass, fn func(value string, steps int, visitors int64) error) error
	// Credit gives what each value has earned. With NoValue comes whole: the conversions that are shared out.
	Credit(ctx context.Context, q *Query, of *CreditQuery, fn func(day calendar.Day, goal, value string, whole Credits, credit *Credit) error) error
	// Views gives the kept pageviews, as few as grain allows, without their Post.
	Views(ctx context.Context, q *Query, grain ViewGrain, fn func(*View) error) error
}
