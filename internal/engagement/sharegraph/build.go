package sharegraph

import "sync"

// Build takes all of a site's retained events, in any order. It neither changes nor keeps the slice.
func Build(events []Event, counted Range) *Forest {
	b := NewBuilder(counted)
	for _, visits := range []bool{false, true} {
		for i := range events {
			if (events[i].Kind == Visit) == visits {
				b.Add(&events[i])
			}
		}
	}
	return b.Finish()
}

// Builder is Build for events that come one at a time, with the visits last. It then knows at
// once what a visit counts for, and keeps it only if its visitor has shared or submitted.
type Builder struct {
	// Until Finish, it has a conversion for every submit in its range.
	forest *Forest
	// visitors has those who shared or submitted.
	visitors numbers[key]
	// These are by share.
	authors      []int32
	parentTokens []key
	// This runs in parallel with the conversions.
	submitters []int32
	landings   []landing
	hasVisits  bool
}

// NewBuilder returns an empty Builder of a Forest that counts that range.
func NewBuilder(counted Range) *Builder {
	return &Builder{visitors: numbers[key]{}, forest: &Forest{
		counted: counted, goals: newLabels(),
		links: links{byToken: numbers[key]{}, tokenStarts: []int{0}, paths: newLabels(), targets: newLabels()},
	}}
}

// Add takes an event, and does not keep e. It panics if a share or a submit follows a visit.
func (b *Builder) Add(e *Event) {
	switch f := b.forest; {
	case e.Kind == Visit:
		b.hasVisits = true
		b.addVisit(e)
	case b.hasVisits:
		panic("sharegraph: the visits must come last")
	case e.Kind == Share && e.Token != "":
		if share, earliest := f.links.add(e); earliest {
			author, _ := b.visitors.add(keyOf(e.Visitor))
			put(&b.authors, share, author)
			put(&b.parentTokens, share, keyOf(e.ParentToken))
			put(&f.landings, share, 0)
		}
	case e.Kind == Submit && f.counted.has(e.At):
		submitter, _ := b.visitors.add(keyOf(e.Visitor))
		b.submitters = append(b.submitters, submitter)
		f.conversions = append(f.conversions, conversion{moment: e.moment(), goal: f.goals.add(e.Target)})
	}
}

func (b *Builder) addVisit(e *Event) {
	f := b.forest
	share, visitor := f.links.byToken.find(keyOf(e.Token)), b.visitors.find(keyOf(e.Visitor))
	switch {
	case share == none:
		if f.counted.has(e.At) {
			f.untraced++
		}
	case visitor != b.authors[share]:
		if f.counted.has(e.At) {
			f.landings[share]++
		}
		if visitor != none {
			b.landings = append(b.landings, landing{e.moment(), visitor, share})
		}
	}
}

// Bytes is about the most that building and counting will hold for what has been added.
func (b *Builder) Bytes() int {
	const share, visitor, submit, landing = 150, 30, 45, 45
	f := b.forest
	return share*f.links.len() + visitor*len(b.visitors) + submit*len(f.conversions) + landing*len(b.landings) +
		f.links.tokens.Len() + f.links.paths.bytes + f.links.targets.bytes + f.goals.bytes
}

// Finish returns the forest of all that was added, and empties the Builder for good.
func (b *Builder) Finish() *Forest {
	f, past := b.forest, newHistory(b.landings, len(b.visitors))
	b.findParents(past)
	b.creditConversions(past)
	*b = Builder{}
	f.arrange()
	return f
}

func (b *Builder) findParents(past history) {
	f := b.forest
	f.parent = make([]int32, f.links.len())
	for share := range index(len(f.parent)) {
		if f.parent[share] = past.lastLanding(b.authors[share], f.links.sharedAt(share)); f.parent[share] != none {
			continue
		}
		if named := f.links.byToken.find(b.parentTokens[share]); named != share {
			f.parent[share] = named
		}
	}
}

func (b *Builder) creditConversions(past history) {
	f := b.forest
	credited := f.conversions[:0]
	for i, c := range f.conversions {
		if c.share = past.lastLanding(b.submitters[i], c.at); c.share != none {
			credited = append(credited, c)
		}
	}
	f.conversions = credited
	f.bySubmit = sync.OnceValue(func() map[[16]byte]int {
		byID := make(map[[16]byte]int, len(credited))
		for i, c := range credited {
			byID[c.id] = i
		}
		return byID
	})
}
