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

// View is some kept pageviews that are alike. Its bytes are only lent.
type View struct {
	// Post is an index of those that the counter was started with, or NoPost.
	Post  int
	Count int64
	// At is the time of one of them.
	At       time.Time
	Finished bool
	// Source is set only if the counter's grain asks for it.
	Address, Source []byte
}

// ViewCounter takes the pageviews of a pass, in no order and one call at a time.
type ViewCounter interface {
	// Grain leaves out Published, which follows from the posts.
	Grain() ViewGrain
	// Start gives it, in order of address, the posts that meet the conditions on pages.
	Start(posts []*Post)
	// Add returns about how many bytes the counter grew by.
	Add(view *View) (grown int)
}

// ViewsPass gives a counter the pageviews of a selection, for what a table cannot hold. Only retained days have them.
type ViewsPass struct {
	Selection
	Counter ViewCounter
	// MaxBytes is as in Pass.
	MaxBytes int64
}

// RunViews runs a pass, which has been checked, on a store. It reports whether that still had every day.
func RunViews(ctx context.Context, s *site.Site, pass ViewsPass, store Store) (exact bool, err error) {
	sc := newScan(s, Pass{Selection: pass.Selection, ListsPages: true, MaxBytes: pass.MaxBytes})
	feed := &viewFeed{ViewsPass: pass, withSources: !pass.Counter.Grain().SourcesFrom.IsZero()}
	if sc.fields = append(sc.fields, timeField, Find(Address).field()); feed.withSources {
		sc.use(Find(Source))
	}
	if err := sc.prepare(ctx, store); err != nil {
		return false, err
	}
	feed.start(sc.site)
	return pass.Range.From >= store.FrozenBefore(), store.Rows().views(ctx, sc, feed)
}

func (read Scanned) views(ctx context.Context, sc *scan, feed *viewFeed) error {
	_, err := read.each(ctx, sc, func(w *worker) reader { return (&viewReader{worker: w, feed: feed}).add })
	return err
}

// viewFeed is what the workers of a ViewsPass share.
type viewFeed struct {
	ViewsPass
	withSources bool
	posts       []*Post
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
	f.postOf = map[string]int{}
	for _, address := range slices.Sorted(maps.Keys(c.pages.byAddress)) {
		page := c.pages.byAddress[address]
		host, path := SplitAddress(address)
		stored := map[Name]string{Address: address, Host: host, Page: path}
		excludes := func(test filter) bool {
			return test.fits(test.dimension.values(c, stored[test.dimension.Stored().Name])) == test.Negative()
		}
		post := &Post{host, path, page.Authors, page.Topics, page.Section, page.Published(c.Zone), page == c.pages.byPath[path]}
		if (host == "" && !post.isLatest) || slices.ContainsFunc(ofPages, excludes) {
			continue
		}
		if f.postOf[address] = len(f.posts); post.isLatest {
			f.postOf[path] = len(f.posts)
		}
		f.posts = append(f.posts, post)
	}
	f.Counter.Start(f.posts)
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
	if err == nil && r.feed.withSources {
		err = r.batch.Read(Find(Source).field(), &r.sources)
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
			rowFlags := Flags(r.flags.Values[row])
			if rowFlags&IsView == 0 || (r.masked && r.keep[row]&own == 0) {
				continue
			}
			label, view := addresses.Values[row], &r.waiting[count]
			if view.Address = addresses.Label(label); r.byLabel[label] == 0 {
				r.byLabel[label] = int32(r.feed.post(view.Address)) + 2
			}
			view.Post, view.Count, view.Finished = int(r.byLabel[label])-2, 1, rowFlags&IsFinish != 0
			view.At = time.UnixMilli(r.startOf(r.batch.Spans[run].Day()) + int64(r.times.Values[row]))
			if r.feed.withSources {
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
