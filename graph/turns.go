package graph

import (
	"context"
	"errors"

	"github.com/99designs/gqlgen/graphql"

	"github.com/dogear/dogear/internal/fair"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
)

const (
	// reportTurns is how many fields of sites resolve at once. One uses two connections at most.
	reportTurns = 5
	// reportTurnsPerSite leaves turns free for the other sites.
	reportTurnsPerSite = 3
	// maxReportsWaiting is for one site.
	maxReportsWaiting = 100
	// rootTurns is how many lookups, exports, and fields of Query and Mutation resolve at once, on a connection each.
	rootTurns = 4

	// Connections is the most that the API takes from the pool, so that jobs always find one.
	Connections = 2*reportTurns + rootTurns
)

// turns makes the resolvers that reach a store wait their turn. It goes by where a
// field lies in the schema, so that a new one needs no budget of its own.
type turns struct {
	sites fair.Turns[int32]
	// roots are keyed by request. Mutations, which may wait for a site's lock, all share the key nil.
	roots fair.Turns[*holding]
	// links has the one turn of sites that all shared links share.
	links fair.Turns[int32]
}

func newTurns() *turns {
	return &turns{
		sites: fair.Turns[int32]{Total: reportTurns, PerKey: reportTurnsPerSite, MaxWaiting: maxReportsWaiting},
		roots: fair.Turns[*holding]{Total: rootTurns, PerKey: rootTurns / 2},
		links: fair.Turns[int32]{Total: 1, PerKey: 1},
	}
}

func (*turns) ExtensionName() string                   { return "Turns" }
func (*turns) Validate(graphql.ExecutableSchema) error { return nil }

func (t *turns) InterceptField(ctx context.Context, next graphql.Resolver) (any, error) {
	var release func()
	var err error
	switch field := graphql.GetFieldContext(ctx); {
	// Aliases of explore share a pass, which takes one turn for them all.
	case !mayRead(field) || field.Field.Name == exploreField:
		return next(ctx)
	case field.Object == "Site":
		release, err = t.takeForSite(ctx, enclosingSite(ctx).ID)
	case field.Object == "Query" || field.Object == "ErasurePreview":
		release, err = t.roots.Take(ctx, holdingOf(ctx))
	case field.Object == "Mutation":
		release, err = t.roots.Take(ctx, nil)
	default:
		return next(ctx)
	}
	if err != nil {
		return nil, busyOr(err)
	}
	defer release()
	return next(ctx)
}

func (t *turns) takeForSite(ctx context.Context, siteID int32) (release func(), err error) {
	link := access.From(ctx).Link
	if link == nil {
		return t.sites.Take(ctx, siteID)
	}
	releaseLink, err := t.links.Take(ctx, link.LinkID())
	if err != nil {
		return nil, err
	}
	releaseSite, err := t.sites.Take(ctx, siteID)
	if err != nil {
		releaseLink()
		return nil, err
	}
	return func() {
		releaseSite()
		releaseLink()
	}, nil
}

// mayRead reports whether a field may reach a store. An export is a method, and the others have resolvers.
func mayRead(field *graphql.FieldContext) bool {
	return field.IsResolver || (field.Object == "ErasurePreview" && field.Field.Name == "export")
}

// busyOr turns a refusal to wait into the fault that the caller sees.
func busyOr(err error) error {
	if errors.Is(err, fair.ErrBusy) {
		return fault.ErrBusy
	}
	return err
}
