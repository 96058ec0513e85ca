package graph

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/fault"
)

var (
	errInternal = &fault.Error{Code: "INTERNAL", Message: "internal error: see the server's log"}
	errTimeout  = &fault.Error{Code: "TIMEOUT", Message: "the query took too long"}
)

// NewHandler returns the API. The caller puts an access.Principal in each request's context.
func NewHandler(resolver *Resolver, logger *slog.Logger) http.Handler {
	server := handler.New(gql.NewExecutableSchema(gql.Config{Resolvers: root{resolver}}))
	// JSON only: another site's page can post a form without a preflight.
	server.AddTransport(transport.POST{})
	server.AddTransport(notJSON{})
	server.SetParserTokenLimit(maxTokens)
	server.SetValidationRulesFn(boundedRules)
	server.SetQueryCache(queryCache{lru.New[*ast.QueryDocument](100)})
	server.Use(extension.Introspection{})
	// A query meets these in this order.
	admitting, taking := newAdmission(), newTurns()
	server.Use(limits{})
	server.Use(admitting)
	server.Use(nameLimit{})
	server.Use(newResponseLimit())
	server.Use(resultRelease{})
	server.AroundResponses(taking.withLookups)
	server.AroundFields(masking(logger))
	server.AroundFields(guardLinks)
	server.Use(taking)
	server.SetErrorPresenter(present)
	server.SetRecoverFunc(func(ctx context.Context, cause any) error {
		logger.ErrorContext(ctx, "panic in a resolver", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
		return errInternal
	})
	return admitting.around(server)
}

// notJSON answers what the JSON transport does not take, such as curl's default content type.
type notJSON struct{}

func (notJSON) Supports(*http.Request) bool { return true }

func (notJSON) Do(w http.ResponseWriter, _ *http.Request, _ graphql.GraphExecutor) {
	w.Header().Set("Content-Type", "application/json")
	transport.SendErrorf(w, http.StatusUnsupportedMediaType, "send the query as JSON, with Content-Type: application/json")
}

// masking logs every resolver error that is not a fault, and hides it from the caller.
func masking(logger *slog.Logger) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		result, err := next(ctx)
		switch {
		case err == nil || fault.CodeOf(err) != "":
			return result, err
		case ctx.Err() != nil:
			return nil, errTimeout
		}
		field := graphql.GetFieldContext(ctx)
		logger.ErrorContext(ctx, "resolver failed", "field", field.Object+"."+field.Field.Name, "error", err)
		return nil, errInternal
	}
}

// maxMessageBytes cuts short the errors that quote a value of the query.
const maxMessageBytes = 1000

// present returns nil for an error that is not listed.
func present(ctx context.Context, err error) *gqlerror.Error {
	if !listsAnotherError(ctx) {
		return nil
	}
	presented := graphql.DefaultErrorPresenter(ctx, err)
	if len(presented.Message) > maxMessageBytes {
		presented.Message = strings.ToValidUTF8(presented.Message[:maxMessageBytes], "") + "…"
	}
	if cause, ok := errors.AsType[*fault.Error](err); ok {
		presented.Message, presented.Extensions = cause.Message, map[string]any{"code": cause.Code}
		if field := fault.FieldOf(cause); field != "" {
			presented.Extensions["field"] = field
		}
	}
	// gqlgen quotes the whole body here, and a body may hold a visitor id.
	if strings.HasPrefix(presented.Message, "json request body could not be decoded") {
		presented.Message = `the body must be a JSON object such as {"query": "{ sites { slug } }"}`
	}
	return presented
}
