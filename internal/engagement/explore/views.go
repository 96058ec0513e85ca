package explore

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/dogear/dogear/internal/workspace/site"
)

// Post is a page that has facts.
type Post struct {
	Host, Path      string
	Authors, Topics []string
	Section         string
	// Published is zero if it gives no date.
	Published time.Time
	// isLatest says that it has the path's latest facts, and so takes the path's events that have no host.
	isLatest bool
}

// Address returns its value of the dimension Address.
func (p *Post) Address() string { return p.Host + p.Path }

// Is reports whether the events of that host and path are p's.
func (p *Post) Is(host, path string) bool {
	return path == p.Path && (host == p.Host || (host == "" && p.isLatest))
}

// PublishedAt is Published, or nil.
func (p *Post) PublishedAt() *time.Time {
	if p.Published.IsZero() {
		return nil
	}
	return &p.Published
}

// NoPost is the Post of a view of any other page.
const NoPost = -1

// View is a kept pageview. Its bytes are only lent.
type View struct {
	// Post is an index of those that the counter was started with, or NoPost.
	Post     int
	At       time.Time
	Finished bool
	// Source is set only in a pass WithSources.
	Address, Source []byte
}

// ViewCounter takes the pageviews of a pass, in no order and one call at a time.
type ViewCounter interface {
	// Start gives it, in order of address, the posts that meet the conditions on pages.
	Start(posts []*Post)
	// Add returns about how many bytes the counter grew by.
	Add(view *View) (grown int)
}

// ViewsPass gives a counter the pageviews of a selection, for what a table cannot hold. Only retained days have them.
type ViewsPass struct {
	Selection
	Counter     ViewCounter
	WithSources bool
	// MaxBytes is as in Pass.
	MaxBytes int64
}

// RunViews runs a pass, which has been checked, on a store. It reports whether that still had every day.
func RunViews(ctx context.Context, s *site.Site, pass ViewsPass, store Store) (exact bool, err error) {
	sc := newScan(s, Pass{Selection: pass.Selection, ListsPages: true, MaxBytes: pass.MaxBytes})
	if sc.fields = append(sc.fields, timeField, Find(Address).field()); pass.WithSources {
		sc.use(Find("SOURCE"))
	}
	feed := &viewFeed{ViewsPass: pass}
	_, err = sc.each(ctx, store, func(w *worker) reader {
		if feed.postOf == nil {
			feed.start(sc.site)
		}
		r := &viewReader{worker: w, feed: feed}
		return r.add
	})
	return pass.Range.From >= store.FrozenBefore(), err
}

// viewFeed is what the workers of a ViewsPass share.
type viewFeed struct {
	ViewsPass
	// postOf is by address.
	postOf   map[string]int
	counting sync.Mutex
}

func (f *viewFeed) start(c *catalog) {
	var ofPages []filter
	for i := range f.Where {
		if condition := &f.Where[i]; condition.OfPages() {
			ofPages = append(ofPages, newFilter(condition))
		}
	}
	var posts []*Post
	f.postOf = map[string]int{}
	for _, address := range slices.Sorted(maps.Keys(c.pages.byAddress)) {
		page := c.pages.byAddress[address]
		host, path := SplitAddress(address)
		stored := map[Name]string{Address: address, Host: host, Page: path}
		excludes := func(test filter) bool {
			return test.fits(test.dimension.values(c, stored[test.dimension.stored().Name])) == test.negative()
		}
		post := &Post{host, path, page.Authors, page.Topics, page.Section, page.Published(c.Zone), page == c.pages.byPath[path]}
		if (host == "" && !post.isLatest) || slices.ContainsFunc(ofPages, excludes) {
			continue
		}
		if f.postOf[address] = len(posts); post.isLatest {
			f.postOf[path] = len(posts)
		}
		posts = append(posts, post)
	}
	f.Counter.Start(posts)
}

// viewReader is one worker's part of a ViewsPass.
type viewReader struct {
	*worker
	feed           *viewFeed
	times, sources column
	// waiting are counted together, so that workers seldom wait for each other.
	waiting [512]View
}

func (r *viewReader) add() error {
	addresses, err := r.read(Find(Address))
	if err == nil {
		err = r.batch.Read(timeField, &r.times)
	}
	if err == nil && r.feed.WithSources {
		err = r.batch.Read(Find("SOURCE").field(), &r.sources)
	}
	if err != nil {
		return err
	}
	// A label's post is looked up once, and kept plus two, so that 0 is none yet.
	r.byLabel = resize(r.byLabel, addresses.Labels())
	clear(r.byLabel)
	count := 0
	for _, run := range r.batch.Order {
		for row, end := r.batch.RowsOf(run); row < end; row++ {
			rowFlags := flags(r.flags.Values[row])
			if rowFlags&isView == 0 || (r.masked && r.keep[row]&own == 0) {
				continue
			}
			label, view := addresses.Values[row], &r.waiting[count]
			if view.Address = addresses.Label(label); r.byLabel[label] == 0 {
				r.byLabel[label] = int32(r.feed.post(view.Address)) + 2
			}
			view.Post, view.Finished = int(r.byLabel[label])-2, rowFlags&isFinish != 0
			view.At = time.UnixMilli(r.startOf(r.batch.Spans[run].Day()) + int64(r.times.Values[row]))
			if r.feed.WithSources {
				view.Source = r.sources.Label(r.sources.Values[run])
			}
			if count = (count + 1) % len(r.waiting); count == 0 {
				if err := r.hold(r.feed.count(r.waiting[:])); err != nil {
					return err
				}
			}
		}
	}
	return r.hold(r.feed.count(r.waiting[:count]))
}

func (f *viewFeed) post(address []byte) int {
	if post, known := f.postOf[string(address)]; known {
		return post
	}
	return NoPost
}

func (f *viewFeed) count(views []View) (grown int) {
	f.counting.Lock()
	defer f.counting.Unlock()
	for i := range views {
		grown += f.Counter.Add(&views[i])
	}
	return grown
}
