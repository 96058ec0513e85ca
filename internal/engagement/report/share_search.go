package report

import (
	"context"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

// maxShareSearchBytes has room for a pasted link. The text is scanned once for every share.
const maxShareSearchBytes = 2 * scrub.MaxPathBytes

// ShareSearch picks shares to list as if they were roots. Every part that is set must match.
type ShareSearch struct {
	// SharedPath, unless "", is the page that was shared.
	SharedPath string
	// Text, unless "", is part of the page's path or title, or of the network, in any
	// letter case. Or it holds the share's token, as a pasted link does.
	Text string
	// Tokens, unless nil, are the only shares to list, even if nothing happened to them in the range.
	Tokens map[string]bool
}

// matcher returns the test of the shares of a forest.
func (r *Service) matcher(
	ctx context.Context, s *site.Site, forest *sharegraph.Forest, q ShareSearch,
) (func(sharegraph.Link) bool, error) {
	if len(q.Text) > maxShareSearchBytes {
		return nil, fault.Invalid("search: over the limit of %d bytes", maxShareSearchBytes)
	}
	lowered := strings.ToLower(q.Text)
	holdsText := func(text string) bool { return strings.Contains(strings.ToLower(text), lowered) }
	pages := map[string]bool{}
	if q.Text != "" {
		// Only the titles of one batch are held at a time.
		for paths := range slices.Chunk(forest.Paths(), MaxTitles) {
			titles, err := r.Titles(ctx, s, paths)
			if err != nil {
				return nil, err
			}
			for _, path := range paths {
				if holdsText(path) || holdsText(titles[path]) {
					pages[path] = true
				}
			}
		}
	}
	return func(link sharegraph.Link) bool {
		return (q.SharedPath == "" || link.Path == q.SharedPath) && (q.Tokens == nil || q.Tokens[link.Token]) &&
			(q.Text == "" || pages[link.Path] || holdsText(link.Network) || strings.Contains(q.Text, link.Token))
	}, nil
}
