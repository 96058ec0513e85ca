package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/access"
)

const (
	maxQueryBytes = 256 << 10
	queryTimeout  = time.Minute
)

// graphiqlPolicy keeps the page to this server. Its editor sets styles inline.
const graphiqlPolicy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self' data:; " +
	"img-src 'self' data:; connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// MountGraphQL serves the API to authenticated callers, and the GraphiQL page to anyone.
func (s *Server) MountGraphQL(api http.Handler) {
	s.mux.Handle("POST /graphql", s.forAPIOrigins(s.authenticated(gzhttp.GzipHandler(s.asQuery(api)))))
	s.mux.HandleFunc("OPTIONS /graphql", s.apiPreflight)

	s.mux.Handle("GET /graphiql", page("graphiql/index.html", graphiqlPolicy))
	s.redirect("/graphiql/{$}", "/graphiql")
	s.mountAssets("graphiql")
}

// MountMCP serves the Model Context Protocol to callers with a token.
func (s *Server) MountMCP(tools http.Handler) {
	s.mux.Handle("POST /mcp", withoutCookies(s.authenticated(s.asQuery(tools))))
}

// asQuery gives a request of a known caller the bounds of a query: its size, its time and, for a shared link, its budget.
func (s *Server) asQuery(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, free, err := s.readBody(w, r, maxQueryBytes)
		defer free()
		ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
		defer cancel()
		if link := access.From(ctx).Link; link != nil && err == nil {
			var done func()
			if done, err = s.linkBudget.Admit(ctx, link.LinkID()); err == nil {
				defer done()
			}
		}
		switch spent, isSpent := errors.AsType[*sharedlink.Spent](err); {
		case isSpent:
			retryAfter(w, spent.Wait)
			writeAPIError(w, http.StatusTooManyRequests, err.Error())
		case errors.Is(err, errTooLarge):
			writeAPIError(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the request is over the limit of %d bytes", maxQueryBytes))
		case err != nil:
			writeAPIError(w, statusOf(err), err.Error())
		default:
			r = r.WithContext(ctx)
			r.Body = io.NopCloser(bytes.NewReader(body))
			w.Header().Set("Cache-Control", "no-store")
			next.ServeHTTP(w, r)
		}
	}
}

// writeAPIError refuses a request in the shape that GraphQL clients read.
func writeAPIError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, map[string]any{"errors": []map[string]string{{"message": message}}})
}
