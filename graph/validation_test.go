package graph

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
	"pgregory.net/rapid"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/workspace/access"
)

// ask returns the response of an API that has no services.
func ask(t *testing.T, query string) string { return askOf(t, &Resolver{}, access.Principal{}, query) }

func askOf(t *testing.T, resolver *Resolver, caller access.Principal, query string) string {
	body, err := json.Marshal(map[string]string{"query": query})
	if err != nil {
		t.Fatal(err)
	}
	request, reply := httptest.NewRequest(http.MethodPost, "/graphql", strings.NewReader(string(body))), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	NewHandler(resolver, slog.New(slog.DiscardHandler)).ServeHTTP(reply, request.WithContext(access.With(t.Context(), caller)))
	return reply.Body.String()
}

func numbered(count int, format string) (text string) {
	for i := range count {
		text += fmt.Sprintf(format, i)
	}
	return text
}

func TestAQueryThatIsCostlyToCheckGetsAShortError(t *testing.T) {
	operations := numbered(300, "query q%d { ...f } ")
	for name, c := range map[string]struct{ query, want string }{
		"conflicts":             {onOneSite(strings.Repeat("a:slug a:mode ", 800)), `Fields \"a\" conflict`},
		"nested conflicts":      {"{" + strings.Repeat(`site(slug: "a") { a:slug a:mode } `, 300) + "}", `Fields \"a\" conflict`},
		"unknown fields":        {onOneSite(numbered(4000, "slug%d ")), "Cannot query field"},
		"in many operations":    {operations + "fragment f on Query { " + numbered(3000, "site%d ") + "}", "Cannot query field"},
		"valid, as many times":  {operations + "fragment f on Query { " + strings.Repeat("__typename ", 3000) + "}", "too large to check"},
		"a long alias":          {onOneSite(strings.Repeat("a", 200_000) + ": slug"), "over the limit of 256 bytes"},
		"a long value":          {`{ site(slug: ["` + strings.Repeat("<", 30_000) + `"]) { slug } }`, "String"},
		"a fragment in a cycle": {"{ __schema { types { ...t } } } fragment t on __Type { a: ofType { ...t } b: ofType { ...t } }", "errors"},
		"aliases that multiply": {"{ __schema { types { ...t0 } } } " + multiplying(18), "too large to check"},
	} {
		if got := ask(t, c.query); len(got) > 8000 || !strings.Contains(got, c.want) || !strings.Contains(got, `"data":null`) {
			t.Errorf("%s: %d bytes, want %s: %.300s", name, len(got), c.want, got)
		}
	}
}

func multiplying(levels int) (fragments string) {
	for i := range levels {
		fragments += fmt.Sprintf("fragment t%d on __Type { %s} ", i, aliased(3, fmt.Sprintf("ofType { ...t%d }", i+1)))
	}
	return fragments + fmt.Sprintf("fragment t%d on __Type { name }", levels)
}

func TestFieldsMergeAsTheSpecificationSays(t *testing.T) {
	schema := gql.NewExecutableSchema(gql.Config{}).Schema()
	for name, definition := range schema.Types {
		if definition.IsAbstractType() {
			t.Fatalf("%s is abstract, which fieldsCanBeMerged does not allow for", name)
		}
	}
	const reordered = `range: {to: "2026-01-31", from: "2026-01-01"}`
	fields := rapid.SampledFrom([]string{
		"slug", "slug: mode", "a: slug", "a: mode", "...f", "... on Site { a: slug }", "... { b: mode }",
		"arrivalMix(" + someDays + ") { sessions }", "arrivalMix(" + reordered + ") { x: sessions }", "arrivalMix(" + someDays + ") { x: degraded }",
		"arrivalMix(" + someDays + `, landingPath: "/") { sessions }`, `arrivalMix(landingPath: "/", ` + someDays + ") { sessions }",
		`arrivalMix(range: {from: "2026-01-02", to: "2026-01-31"}) { sessions }`,
	})
	valid := 0
	rapid.Check(t, func(t *rapid.T) {
		some := func(name string) string { return strings.Join(rapid.SliceOfN(fields, 1, 3).Draw(t, name), " ") }
		query := fmt.Sprintf(`{ site(slug: "a") { %s } site(slug: "a") { ...f } } fragment f on Site { %s }`,
			some("first"), strings.ReplaceAll(some("second"), "...f", "slug"))
		parse := func() *ast.QueryDocument {
			document, err := parser.ParseQuery(&ast.Source{Input: query})
			if err != nil {
				t.Fatal(err)
			}
			return document
		}
		want, got := validator.ValidateWithRules(schema, parse(), nil), validator.ValidateWithRules(schema, parse(), boundedRules())
		if (want == nil) != (got == nil) {
			t.Errorf("%s: got %v, and gqlparser %v", query, got, want)
		}
		if want == nil {
			valid++
		}
	})
	if valid == 0 {
		t.Error("no query was valid")
	}
}
