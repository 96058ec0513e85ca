package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// TreeLevels is how many levels of a tree are shown.
const TreeLevels = 10

// ReferralQuery asks how links were passed on.
type ReferralQuery struct {
	Range calendar.Range
	// Goal, unless nil, counts only the conversions of that goal.
	Goal *string
	// Where counts only the shares whose events explore would keep, and lists them as if they were roots.
	Where []explore.Condition
	// Path, unless "", lists only the trees that hold a share of that page.
	Path string
	// ConvertedOnly lists only the trees with a conversion.
	ConvertedOnly bool
	// Token, unless "", lists that share alone, as if it were a root.
	Token string
	ShareSearch
	// Order is that of the trees. "" is by reach.
	Order  sharegraph.Order
	Paging listing.Paging
}

// NewSharePaging checks the order and the paging arguments of a list of shares.
func NewSharePaging(order sharegraph.Order, first int, after *string) (listing.Paging, error) {
	if !slices.Contains(sharegraph.Orders, order) {
		return listing.Paging{}, fault.Invalid("orderBy: must be one of %v", sharegraph.Orders)
	}
	return listing.NewPaging(string(order), first, after)
}

// Referrals is the report of referral chains.
type Referrals struct {
	Shares, Landings, UntracedLandings, Conversions int64
	Trees                                           []*ShareNode
	PageInfo                                        listing.PageInfo
	Exact, Degraded                                 bool
}

// Share is a link with a token.
type Share struct {
	Token, Path string
	Network     *string
	SharedAt    time.Time
}

func newShare(link sharegraph.Link) Share {
	return Share{Token: link.Token, Path: link.Path, Network: optional(link.Network), SharedAt: time.UnixMilli(link.SharedAt).UTC()}
}

// ShareNode is a share, as a tree shows it.
type ShareNode struct {
	Share
	Landings, Reach, Conversions, ChainConversions int64
	ChildCount                                     int
	// Truncated is set if the node has children that lie too deep to show.
	Truncated bool

	node  sharegraph.Node
	level int              // 1 at the top of the tree as it is shown
	order sharegraph.Order // of the list that holds it
}

func newShareNode(node sharegraph.Node, level int, order sharegraph.Order) *ShareNode {
	return &ShareNode{
		Share: newShare(node.Link), Landings: node.Landings, Reach: node.Reach,
		Conversions: node.Conversions, ChainConversions: node.ChainConversions, ChildCount: node.ChildCount,
		Truncated: level == TreeLevels && node.ChildCount > 0, node: node, level: level, order: order,
	}
}

// Children returns a page of the node's children, or none if it is truncated.
func (n *ShareNode) Children(order sharegraph.Order, paging listing.Paging) []*ShareNode {
	if n.ChildCount == 0 || n.Truncated {
		return nil
	}
	children, _ := pageOfShares(n.node.Children(order), order, paging, n.level+1)
	return children
}

// Cursor returns the node's place among its siblings.
func (n *ShareNode) Cursor() string { return n.place().Encode() }

func (n *ShareNode) place() listing.Cursor {
	// A time or a number of fixed width sorts as text.
	cursor := listing.Cursor{Order: string(n.order), Key: n.SharedAt.Format("20060102150405.000"), Subkey: n.Token}
	switch n.order {
	case sharegraph.Newest:
		cursor.Value = float64(n.SharedAt.UnixMilli())
	case sharegraph.ByConversions:
		cursor.Value, cursor.Key = float64(n.ChainConversions), fmt.Sprintf("%010d %s", math.MaxInt32-n.Reach, cursor.Key)
	default:
		cursor.Value = float64(n.Reach)
	}
	return cursor
}

func pageOfShares(list sharegraph.List, order sharegraph.Order, paging listing.Paging, level int) ([]*ShareNode, listing.PageInfo) {
	offset := 0
	if paging.After != nil {
		offset = sort.Search(list.Len(), func(i int) bool {
			return newShareNode(list.Page(i, 1)[0], level, order).place().Compare(*paging.After) > 0
		})
	}
	var nodes []*ShareNode
	for _, node := range list.Page(offset, paging.First+1) {
		nodes = append(nodes, newShareNode(node, level, order))
	}
	return listing.Page(nodes, paging, (*ShareNode).place)
}

// Referrals reports how links were passed from reader to reader.
func (r *Service) Referrals(ctx context.Context, s *site.Site, q ReferralQuery) (*Referrals, error) {
	if err := r.checkRaw("referralChains", s, q.Range); err != nil {
		return nil, err
	}
	path, err := normalisePath(s, q.Path)
	if err != nil {
		return nil, err
	}
	if q.SharedPath, err = normalisePath(s, q.SharedPath); err != nil {
		return nil, err
	}
	var selected *explore.Result
	forest, degraded, err := ask(ctx, r, s, func(ctx context.Context, source Source) (_ *sharegraph.Forest, err error) {
		if selected, err = r.keptEvents(ctx, source, s, q.Range, q.Where); err != nil {
			return nil, err
		}
		start, end := q.Range.Bounds(s.Zone)
		return source.Forest(ctx, s, r.chainsStart(s), sharegraph.Range{From: start.UnixMilli(), To: end.UnixMilli()})
	})
	if err != nil {
		return nil, err
	}
	heads, err := r.matcher(ctx, s, forest, q.ShareSearch)
	if err != nil {
		return nil, err
	}
	filter := sharegraph.Filter{Goal: q.Goal, Path: optional(path), ConvertedOnly: q.ConvertedOnly, Heads: heads, WithQuiet: q.Tokens != nil}
	if selected.Kept != nil {
		filter.MadeBy = selected.Kept.Has
	}
	counted := forest.Count(filter)
	result := &Referrals{
		Shares: counted.Shares, Landings: counted.Landings, UntracedLandings: counted.UntracedLandings,
		Conversions: counted.Conversions, Exact: selected.Exact, Degraded: degraded,
	}
	if order := cmp.Or(q.Order, sharegraph.ByReach); q.Token == "" {
		result.Trees, result.PageInfo = pageOfShares(counted.Roots(order), order, q.Paging, 1)
	} else if node, found := counted.Node(q.Token); found {
		result.Trees, result.PageInfo = listing.Page([]*ShareNode{newShareNode(node, 1, order)}, q.Paging, (*ShareNode).place)
	}
	return result, nil
}

// chainsStart is the horizon, though a store may hold older events, so that every edition agrees.
func (r *Service) chainsStart(s *site.Site) time.Time { return r.Horizon(s).Start(s.Zone) }
