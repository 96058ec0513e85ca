package sharegraph

import (
	"cmp"
	"strings"
)

// Link describes a share: a token, as its earliest share event gave it.
type Link struct {
	Token string
	Path  string
	// Network is the share event's target.
	Network string
	// SharedAt is in Unix milliseconds.
	SharedAt int64
}

// links has a site's shares by number, in half the memory that a Link for each would take.
type links struct {
	byToken numbers[key]
	// The token of share n lies in tokens from tokenStarts[n] to tokenStarts[n+1].
	tokens      strings.Builder
	tokenStarts []int
	// events are those that made them.
	events         []moment
	path, network  []int32
	paths, targets labels
}

func (l *links) len() int { return len(l.events) }

// add returns the number of e's token, and whether e is so far its earliest event.
func (l *links) add(e *Event) (share int32, earliest bool) {
	share, isNew := l.byToken.add(keyOf(e.Token))
	if !isNew && e.moment().compare(l.events[share]) >= 0 {
		return share, false
	}
	if isNew {
		l.tokens.WriteString(e.Token)
		l.tokenStarts = append(l.tokenStarts, l.tokens.Len())
	}
	put(&l.events, share, e.moment())
	put(&l.path, share, l.paths.add(e.Path))
	put(&l.network, share, l.targets.add(e.Target))
	return share, true
}

// put sets a value of a column, which may be the one after its last.
func put[Value any](column *[]Value, at int32, value Value) {
	if int(at) == len(*column) {
		*column = append(*column, value)
	}
	(*column)[at] = value
}

func (l *links) token(share int32) string {
	return l.tokens.String()[l.tokenStarts[share]:l.tokenStarts[share+1]]
}

func (l *links) sharedAt(share int32) int64 { return l.events[share].at }

func (l *links) link(share int32) Link {
	return Link{Token: l.token(share), Path: l.paths.texts[l.path[share]], Network: l.targets.texts[l.network[share]], SharedAt: l.sharedAt(share)}
}

// compare orders shares by time, then token.
func (l *links) compare(a, b int32) int {
	return cmp.Or(cmp.Compare(l.sharedAt(a), l.sharedAt(b)), cmp.Compare(l.token(a), l.token(b)))
}
