package graph

import (
	"context"
	"sync"

	"github.com/99designs/gqlgen/graphql"
)

// resultRelease lets go of a response's results once it is complete. A field's context leads to its result and
// to those above it, and an idle connection to Postgres keeps the context of its last query. Without this,
// each connection could keep a whole forest of shares alive.
type resultRelease struct{}

// readers are the fields of one response that may have reached a store.
type readers struct {
	sync.Mutex
	fields []*graphql.FieldContext
}

type readersKey struct{}

func (resultRelease) ExtensionName() string                   { return "ResultRelease" }
func (resultRelease) Validate(graphql.ExecutableSchema) error { return nil }

func (resultRelease) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	all := &readers{}
	response := next(context.WithValue(ctx, readersKey{}, all))
	for _, field := range all.fields {
		for ; field != nil; field = field.Parent {
			field.Result = nil
		}
	}
	all.fields = nil
	return response
}

func (resultRelease) InterceptField(ctx context.Context, next graphql.Resolver) (any, error) {
	if field := graphql.GetFieldContext(ctx); mayRead(field) {
		all := ctx.Value(readersKey{}).(*readers)
		all.Lock()
		all.fields = append(all.fields, field)
		all.Unlock()
	}
	return next(ctx)
}
