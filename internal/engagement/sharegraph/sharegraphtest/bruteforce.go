// Package sharegraphtest restates the rules of referral chains in the slowest and
// plainest way, for tests to compare with. It uses only the types of sharegraph.
// It suits a few hundred events.
package sharegraphtest

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/dogear/dogear/internal/engagement/sharegraph"
)

// Report is a whole report as plain data, with no paging or limit on depth. Its
// empty lists are nil.
type Report struct {
	Shares, Landings, UntracedLandings, Conversions int64
	Trees                                           []Tree
}

// Tree is a share and all under it.
type Tree struct {
	sharegraph.Link
	Level                                          int
	Landings, Reach, Conversions, ChainConversions int64
	Children                                       []Tree
}

// Count returns what a Forest of those events and that range should count.
func Count(events []sharegraph.Event, from, to int64, filter sharegraph.Filter) Report {
	w := newWorld(events)
	var report Report
	landings, conversions := map[string]int64{}, map[string]int64{}
	active := map[string]bool{}
	for _, e := range w.events {
		if e.At < from || e.At >= to {
			continue
		}
		_, known := w.shares[e.Token]
		switch {
		case e.Kind == sharegraph.Share && known && w.shares[e.Token] == e:
			report.Shares++
			active[w.line(e.Token)[0]] = true
		case e.Kind == sharegraph.Visit && !known:
			report.UntracedLandings++
		case w.isLanding(e):
			report.Landings++
			landings[e.Token]++
			active[w.line(e.Token)[0]] = true
		case e.Kind == sharegraph.Submit && (filter.Goal == nil || *filter.Goal == e.Target):
			if token := w.lastLanding(e.Visitor, e.At); token != "" {
				report.Conversions++
				conversions[token]++
				active[w.line(token)[0]] = true
			}
		}
	}
	onPath := map[string]bool{}
	for token, share := range w.shares {
		if filter.Path == nil || *filter.Path == share.Path {
			onPath[w.line(token)[0]] = true
		}
	}
	for _, tree := range w.trees("", landings, conversions) {
		if active[tree.Token] && onPath[tree.Token] && (!filter.ConvertedOnly || tree.ChainConversions > 0) {
			report.Trees = append(report.Trees, tree)
		}
	}
	return report
}

// Chain returns every share behind a form submit, from the root to the credited one.
func Chain(events []sharegraph.Event, submit sharegraph.Event) []sharegraph.Link {
	w := newWorld(events)
	var links []sharegraph.Link
	for _, token := range w.line(w.lastLanding(submit.Visitor, submit.At)) {
		links = append(links, w.link(token))
	}
	return links
}

// world knows shares by token, and writes "" for no share.
type world struct {
	events  []sharegraph.Event // earliest first
	shares  map[string]sharegraph.Event
	parents map[string]string
}

func newWorld(events []sharegraph.Event) world {
	w := world{slices.Clone(events), map[string]sharegraph.Event{}, map[string]string{}}
	slices.SortFunc(w.events, func(a, b sharegraph.Event) int {
		return cmp.Or(cmp.Compare(a.At, b.At), bytes.Compare(a.ID[:], b.ID[:]))
	})
	for _, e := range slices.Backward(w.events) {
		if e.Kind == sharegraph.Share && e.Token != "" {
			w.shares[e.Token] = e
		}
	}
	claimed := map[string]string{}
	for token, share := range w.shares {
		claimed[token] = w.lastLanding(share.Visitor, share.At)
		if _, known := w.shares[share.ParentToken]; claimed[token] == "" && known && share.ParentToken != token {
			claimed[token] = share.ParentToken
		}
	}
	for token := range w.shares {
		if !w.leadsCycle(token, claimed) {
			w.parents[token] = claimed[token]
		}
	}
	return w
}

// leadsCycle reports whether the claimed parents lead back to token without
// passing an earlier share.
func (w world) leadsCycle(token string, claimed map[string]string) bool {
	other := token
	for range w.shares {
		other = claimed[other]
		if other == token {
			return true
		}
		if other == "" || cmp.Or(cmp.Compare(w.shares[other].At, w.shares[token].At), cmp.Compare(other, token)) < 0 {
			return false
		}
	}
	return false
}

func (w world) isLanding(e sharegraph.Event) bool {
	share, known := w.shares[e.Token]
	return e.Kind == sharegraph.Visit && known && share.Visitor != e.Visitor
}

func (w world) lastLanding(visitor string, at int64) string {
	token := ""
	for _, e := range w.events {
		if e.Visitor == visitor && e.At <= at && w.isLanding(e) {
			token = e.Token
		}
	}
	return token
}

// line returns the tokens from the root down to token.
func (w world) line(token string) []string {
	if token == "" {
		return nil
	}
	return append(w.line(w.parents[token]), token)
}

func (w world) link(token string) sharegraph.Link {
	share := w.shares[token]
	return sharegraph.Link{Token: token, Path: share.Path, Network: share.Target, SharedAt: share.At}
}

func (w world) trees(parent string, landings, conversions map[string]int64) []Tree {
	var trees []Tree
	for token := range w.shares {
		if w.parents[token] != parent {
			continue
		}
		tree := Tree{
			Link: w.link(token), Level: len(w.line(token)), Landings: landings[token], Conversions: conversions[token],
			Children: w.trees(token, landings, conversions),
		}
		for other := range w.shares {
			if slices.Contains(w.line(other), token) {
				tree.Reach += landings[other]
				tree.ChainConversions += conversions[other]
			}
		}
		trees = append(trees, tree)
	}
	slices.SortFunc(trees, func(a, b Tree) int {
		return cmp.Or(cmp.Compare(b.Reach, a.Reach), cmp.Compare(a.SharedAt, b.SharedAt), cmp.Compare(a.Token, b.Token))
	})
	return trees
}
