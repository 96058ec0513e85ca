package report

import (
	"context"
	"slices"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/editorial"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// These name the one order of each list, for its cursors.
const (
	NewPostsOrder    = "NEWEST"
	FadingPostsOrder = "LOST"
)

// Basis says how far an answer can be relied on.
type Basis struct{ Exact, Degraded bool }

// viewCounter is a rule of package editorial.
type viewCounter interface {
	explore.ViewCounter
	Days() calendar.Range
}

// viewsQuery is what each of the editor's views asks. name is its field in the API.
type viewsQuery struct {
	name  string
	site  *site.Site
	where []explore.Condition
}

// countViews returns a counter that has taken every pageview of its days that the conditions keep.
func countViews[Counter viewCounter](
	ctx context.Context, r *Service, q viewsQuery, newCounter func(editorial.Clock) Counter,
) (counter Counter, basis Basis, err error) {
	if err := q.site.Require(site.Engagement, q.name); err != nil {
		return counter, basis, err
	}
	if err := explore.CheckConditions(q.where); err != nil {
		return counter, basis, err
	}
	basis.Exact, basis.Degraded, err = askPass(ctx, r, q.site, func(ctx context.Context, source Source, maxBytes int64) (bool, error) {
		firstDay, err := source.FirstDay(ctx, q.site)
		if err != nil {
			return false, err
		}
		// Each try starts afresh.
		counter = newCounter(editorial.NewClock(r.now(), q.site.Zone, r.Horizon(q.site), firstDay))
		return source.Views(ctx, q.site, explore.ViewsPass{
			Selection: explore.Selection{Range: counter.Days(), Where: q.where},
			Counter:   counter, MaxBytes: maxBytes,
		})
	})
	return counter, basis, err
}

// PostGroupsQuery asks for authors, sections or topics.
type PostGroupsQuery struct {
	Range    calendar.Range
	By       explore.Name
	Where    []explore.Condition
	Order    editorial.GroupOrder
	MinViews int
	Paging   listing.Paging
}

// ListName names q's rows and their order, so that their cursors fit no others.
func (q *PostGroupsQuery) ListName() string { return string(q.By) + " " + string(q.Order) }

// PostGroups is a page of them.
type PostGroups struct {
	Rows     []*editorial.Group
	SetAside int
	PageInfo listing.PageInfo
	Basis
}

// PostGroups reports who and what works.
func (r *Service) PostGroups(ctx context.Context, s *site.Site, q PostGroupsQuery) (*PostGroups, error) {
	rankOf := editorial.GroupOrders[q.Order]
	switch err := r.checkRaw("postGroups", s, q.Range); {
	case err != nil:
		return nil, err
	case editorial.GroupKeys[q.By] == nil:
		return nil, fault.Invalid("by: must be AUTHOR, SECTION or TOPIC")
	case rankOf == nil:
		return nil, fault.Invalid("orderBy: there is no %.40q", q.Order)
	case q.MinViews < 0:
		return nil, fault.Invalid("minViews: cannot be negative")
	}
	groups, basis, err := countViews(ctx, r, viewsQuery{"postGroups", s, q.Where}, func(clock editorial.Clock) *editorial.Groups {
		return editorial.NewGroups(clock, q.Range)
	})
	if err != nil {
		return nil, err
	}
	all := groups.By(q.By)
	rows := slices.DeleteFunc(all, func(g *editorial.Group) bool { return g.Views < int64(q.MinViews) })
	answer, order := &PostGroups{SetAside: len(all) - len(rows), Basis: basis}, q.ListName()
	answer.Rows, answer.PageInfo = listing.Page(rows, q.Paging, func(g *editorial.Group) listing.Cursor {
		return listing.Cursor{Order: order, Value: rankOf(g), Key: g.Key}
	})
	return answer, nil
}

// cohort takes a second pass only if conditions could hide when a post came out.
func (r *Service) cohort(ctx context.Context, q viewsQuery) (*editorial.Cohort, Basis, error) {
	ages, basis, err := countViews(ctx, r, q, editorial.NewAges)
	unfiltered := ages
	if err == nil && len(q.where) > 0 && ages.NeedsLaunches() {
		unfiltered, _, err = countViews(ctx, r, viewsQuery{q.name, q.site, nil}, editorial.NewAges)
	}
	if err != nil {
		return nil, basis, err
	}
	return ages.Cohort(unfiltered), basis, nil
}

// NewPosts is a page of the new posts.
type NewPosts struct {
	Rows     []*editorial.NewPost
	PageInfo listing.PageInfo
	Basis
}

// NewPosts reports how each new post is doing.
func (r *Service) NewPosts(ctx context.Context, s *site.Site, where []explore.Condition, paging listing.Paging) (*NewPosts, error) {
	cohort, basis, err := r.cohort(ctx, viewsQuery{"newPosts", s, where})
	if err != nil {
		return nil, err
	}
	answer := &NewPosts{Basis: basis}
	answer.Rows, answer.PageInfo = listing.Page(cohort.New(), paging, func(p *editorial.NewPost) listing.Cursor {
		return listing.Cursor{Order: NewPostsOrder, Value: float64(p.Start.Unix()), Key: p.Post.Address()}
	})
	return answer, nil
}

// PostByAge is one post against its peers.
type PostByAge struct {
	*editorial.Curve
	Basis
}

// PostByAge reports on one page. If host is "", that is the page whose facts the path's events take when they have no host.
func (r *Service) PostByAge(ctx context.Context, s *site.Site, host, path string, where []explore.Condition) (*PostByAge, error) {
	path, err := normalisePath(s, path)
	if err != nil {
		return nil, err
	}
	cohort, basis, err := r.cohort(ctx, viewsQuery{"postByAge", s, where})
	if err != nil {
		return nil, err
	}
	return &PostByAge{cohort.Curve(func(p *editorial.Post) bool { return p.Is(host, path) }), basis}, nil
}

// FadingPosts is a page of the posts that need refreshing.
type FadingPosts struct {
	Rows                       []*editorial.FadingPost
	SiteViews, SiteViewsBefore int64
	ReadyOn                    *calendar.Day
	PageInfo                   listing.PageInfo
	Basis
}

// FadingPosts reports the older posts whose views fell most.
func (r *Service) FadingPosts(ctx context.Context, s *site.Site, where []explore.Condition, paging listing.Paging) (*FadingPosts, error) {
	if days := s.Retention.Days(); days < editorial.FadingRetentionDays {
		return nil, fault.Invalid("fadingPosts needs %d days of raw events, and they are kept for %d", editorial.FadingRetentionDays, days)
	}
	fading, basis, err := countViews(ctx, r, viewsQuery{"fadingPosts", s, where}, editorial.NewFading)
	if err != nil {
		return nil, err
	}
	answer := &FadingPosts{SiteViews: fading.Site.Views(), SiteViewsBefore: fading.Site.ViewsBefore(), ReadyOn: fading.ReadyOn(), Basis: basis}
	answer.Rows, answer.PageInfo = listing.Page(fading.Posts(), paging, func(p *editorial.FadingPost) listing.Cursor {
		return listing.Cursor{Order: FadingPostsOrder, Value: float64(p.Lost()), Key: p.Post.Address()}
	})
	return answer, nil
}

// RightNow is the last minutes and today, against what is usual.
type RightNow struct {
	Minutes    []editorial.Minute
	Sources    []listing.LabelCount
	Surges     []editorial.Surge
	KnowsUsual bool
	Today      *editorial.Today
	Basis
}

// RightNow reports what is unusual now.
func (r *Service) RightNow(ctx context.Context, s *site.Site, where []explore.Condition) (*RightNow, error) {
	now, basis, err := countViews(ctx, r, viewsQuery{"rightNow", s, where}, editorial.NewNow)
	if err != nil {
		return nil, err
	}
	return &RightNow{now.Minutes, now.Sources(), now.Surges(), now.KnowsUsual(), now.Today(), basis}, nil
}
