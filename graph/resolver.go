// Package graph owns the GraphQL API: thin resolvers, one file a subject, and the
// limits on a query. A resolver checks who is asking and calls a service.
//
// Other programs may rely on the names that the first release exported. Later ones are not offered to them.
package graph

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Resolver holds the services that the API calls.
type Resolver struct {
	Sites   *site.Registry
	Reports *report.Service
	// SiteChanged puts a site's new settings, or its deletion, in force on this node.
	SiteChanged func(context.Context, *site.Site) error

	WorkspaceServices
	TeamServices
	StoreServices
	ImportServices
	AggregateServices
	AppServices
}

// The fields of these three types are spread over the files of their subjects. A
// *site.Site reaches a siteResolver only once the caller is known to be allowed to read it.
type (
	queryResolver    struct{ *Resolver }
	mutationResolver struct{ *Resolver }
	siteResolver     struct{ *Resolver }
)

// root is what gqlgen asks for each type's resolver.
type root struct{ *Resolver }

func (r root) Query() gql.QueryResolver       { return queryResolver(r) }
func (r root) Mutation() gql.MutationResolver { return mutationResolver(r) }
func (r root) Site() gql.SiteResolver         { return siteResolver(r) }

// selects reports whether the query asks for the field at path under the field being resolved.
func selects(ctx context.Context, path ...string) bool {
	return selectsUnder(graphql.GetOperationContext(ctx), graphql.GetFieldContext(ctx).Field, path)
}

// selectsOnly reports whether the query asks for no other field under the one being resolved.
func selectsOnly(ctx context.Context, names ...string) bool {
	return !slices.ContainsFunc(graphql.CollectAllFields(ctx), func(name string) bool { return !slices.Contains(names, name) })
}

func selectsUnder(operation *graphql.OperationContext, parent graphql.CollectedField, path []string) bool {
	for _, field := range graphql.CollectFields(operation, parent.Selections, nil) {
		if field.Name == path[0] && (len(path) == 1 || selectsUnder(operation, field, path[1:])) {
			return true
		}
	}
	return false
}

// firstOf returns the first rows of a list that is already in order.
func firstOf[Row any](rows []Row, first int) ([]*Row, error) {
	if err := listing.CheckFirst(first); err != nil {
		return nil, err
	}
	page := make([]*Row, min(first, len(rows)))
	for i := range page {
		page[i] = &rows[i]
	}
	return page, nil
}

// orZero returns the value of an optional argument.
func orZero[T any](argument *T) (value T) {
	if argument != nil {
		value = *argument
	}
	return value
}
