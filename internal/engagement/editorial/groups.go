package editorial

import (
	"cmp"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// GroupKeys has, for each dimension that posts can be grouped by, a post's values.
var GroupKeys = map[explore.Name]func(*Post) []string{
	"AUTHOR":  func(p *Post) []string { return p.Authors },
	"SECTION": func(p *Post) []string { return []string{p.Section} },
	"TOPIC":   func(p *Post) []string { return p.Topics },
}

// Group is the posts of one author, section or topic in a range.
type Group struct {
	Key string
	// Posts were viewed or published in the range.
	Posts, Published int64
	Views, Finishes  int64
	// MostFinished is nil if none was finished.
	MostFinished *PostFigures
}

// PostFigures are those of one post in a range.
type PostFigures struct {
	Post            *Post
	Views, Finishes int64
}

// FinishRate is nil with no views.
func (g *Group) FinishRate() *float64 { return ratio(g.Finishes, g.Views) }

// ViewsPerPost is a mean.
func (g *Group) ViewsPerPost() float64 { return float64(g.Views) / float64(g.Posts) }

// FinishesPerPost is a mean.
func (g *Group) FinishesPerPost() float64 { return float64(g.Finishes) / float64(g.Posts) }

// GroupOrder is a value of the GraphQL enum PostGroupOrder.
type GroupOrder string

// GroupOrders has the figure that each order ranks by.
var GroupOrders = map[GroupOrder]func(*Group) float64{
	"PUBLISHED":         func(g *Group) float64 { return float64(g.Published) },
	"POSTS":             func(g *Group) float64 { return float64(g.Posts) },
	"VIEWS":             func(g *Group) float64 { return float64(g.Views) },
	"VIEWS_PER_POST":    (*Group).ViewsPerPost,
	"FINISHES":          func(g *Group) float64 { return float64(g.Finishes) },
	"FINISHES_PER_POST": (*Group).FinishesPerPost,
	"FINISH_RATE":       func(g *Group) float64 { return *cmp.Or(g.FinishRate(), new(-1.0)) },
}

// Groups counts each post's views in a range.
type Groups struct {
	clock Clock
	days  calendar.Range
	posts []PostFigures
}

// NewGroups returns a counter for a pass over its Days.
func NewGroups(clock Clock, days calendar.Range) *Groups { return &Groups{clock: clock, days: days} }

// Days are those of the range.
func (g *Groups) Days() calendar.Range { return g.days }

// Grain implements explore.ViewCounter.
func (*Groups) Grain() explore.ViewGrain { return explore.ViewGrain{} }

// Start implements explore.ViewCounter.
func (g *Groups) Start(posts []*Post) {
	g.posts = make([]PostFigures, len(posts))
	for i, post := range posts {
		g.posts[i].Post = post
	}
}

// Add implements explore.ViewCounter.
func (g *Groups) Add(v *explore.View) (grown int) {
	if v.Post != explore.NoPost {
		if g.posts[v.Post].Views += v.Count; v.Finished {
			g.posts[v.Post].Finishes += v.Count
		}
	}
	return 0
}

// By returns the groups of a dimension of GroupKeys, in no order. A post with two authors counts in full for each.
func (g *Groups) By(dimension explore.Name) (groups []*Group) {
	byKey := map[string]*Group{}
	from, end := g.days.Bounds(g.clock.Now.Location())
	for i := range g.posts {
		figures := &g.posts[i]
		published := within(figures.Post.Published, from, end) && !figures.Post.Published.After(g.clock.Now)
		for _, key := range GroupKeys[dimension](figures.Post) {
			if key == "" || (!published && figures.Views == 0) {
				continue
			}
			if byKey[key] == nil {
				byKey[key] = &Group{Key: key}
				groups = append(groups, byKey[key])
			}
			byKey[key].add(figures, published)
		}
	}
	return groups
}

func (g *Group) add(post *PostFigures, published bool) {
	if g.Posts++; published {
		g.Published++
	}
	g.Views, g.Finishes = g.Views+post.Views, g.Finishes+post.Finishes
	// Posts come in order of address, so that of a tie the first stays.
	if post.Finishes > 0 && (g.MostFinished == nil || post.Finishes > g.MostFinished.Finishes) {
		g.MostFinished = post
	}
}

func within(at, from, end time.Time) bool { return !at.Before(from) && at.Before(end) }
