package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/listing"
)

const (
	maxTokens = 5000
	// maxDepth has room for a tree of ten levels, and for introspection.
	maxDepth = 20
	maxCost  = 200_000
	// reportCost is the price of reading a report, whatever is selected from it.
	reportCost = 2000
	// briefCost is the price of the reports that a brief is written from.
	briefCost = 9 * reportCost
	// sitesCost is how many sites the price of a query on all of them assumes.
	sitesCost = 10
)

// limits refuses a query that is too deep or too costly, before any of it runs.
type limits struct{}

func (limits) ExtensionName() string                   { return "Limits" }
func (limits) Validate(graphql.ExecutableSchema) error { return nil }

func (limits) MutateOperationContext(_ context.Context, operation *graphql.OperationContext) *gqlerror.Error {
	switch size := measure(operation); {
	case size.depth > maxDepth:
		return limitError("the query is %d levels deep, over the limit of %d", size.depth, maxDepth)
	case size.cost > maxCost:
		return limitError("the query's cost is over the limit of %d: ask for fewer reports, or for fewer rows with `first`", maxCost)
	}
	return nil
}

func limitError(format string, args ...any) *gqlerror.Error {
	return responseError(fault.OverLimit(format, args...))
}

// responseError is a fault that stands for a whole response.
func responseError(err error) *gqlerror.Error {
	return &gqlerror.Error{Message: err.Error(), Extensions: map[string]any{"code": string(fault.CodeOf(err))}}
}

func measure(operation *graphql.OperationContext) size {
	return measurer{variables: operation.Variables, fragments: map[string]size{}}.selections(operation.Operation.SelectionSet)
}

// size is the measure of a selection. Costs are floats so that they cannot overflow.
type size struct {
	depth int
	cost  float64
	// rowCost is the part of cost that the parent's `first` multiplies.
	rowCost float64
	// waiters counts the fields of Query, Mutation and Site.
	waiters float64
}

type measurer struct {
	variables map[string]any
	// Fragments that each spread the next twice would otherwise take exponential time.
	fragments map[string]size
}

func (m measurer) selections(set ast.SelectionSet) (total size) {
	for _, selection := range set {
		var part size
		switch selection := selection.(type) {
		case *ast.Field:
			part = m.field(selection)
		case *ast.InlineFragment:
			part = m.selections(selection.SelectionSet)
		case *ast.FragmentSpread:
			var known bool
			if part, known = m.fragments[selection.Name]; !known {
				part = m.selections(selection.Definition.SelectionSet)
				m.fragments[selection.Name] = part
			}
		}
		total = size{max(total.depth, part.depth), total.cost + part.cost, total.rowCost + part.rowCost, total.waiters + part.waiters}
	}
	return total
}

func (m measurer) field(field *ast.Field) size {
	inner := m.selections(field.SelectionSet)
	cost := inner.cost
	switch first, paged := m.first(field); {
	case field.Name == "sites":
		cost, inner.waiters = cost*sitesCost, inner.waiters*sitesCost
	// 50 children at each of ten levels is an ordinary query, and almost every
	// tree is nearly bare, so responseLimit bounds these as they are read.
	case field.Name == "children":
	case paged && field.Definition.Type.Elem != nil:
		cost *= first
	case paged:
		cost += inner.rowCost * (first - 1)
	}
	if arguments := field.Definition.Arguments; arguments.ForName("range") != nil || (field.ObjectDefinition.Name == "Site" && arguments.ForName("where") != nil) {
		cost += reportCost
	}
	if field.Name == "brief" {
		cost += briefCost
	}
	measured := size{depth: inner.depth + 1, cost: cost + 1, waiters: inner.waiters}
	if on := field.ObjectDefinition.Name; on == "Query" || on == "Mutation" || on == "Site" {
		measured.waiters++
	}
	if field.Name == "rows" || field.Name == "trees" {
		measured.rowCost = measured.cost
	}
	return measured
}

// first returns a field's `first` argument, if it has one. A value that is out of
// bounds is priced as the largest, so that the resolver gets to name the bounds.
func (m measurer) first(field *ast.Field) (float64, bool) {
	if field.Definition.Arguments.ForName("first") == nil {
		return 0, false
	}
	first, err := graphql.UnmarshalInt(field.ArgumentMap(m.variables)["first"])
	if err != nil || listing.CheckFirst(first) != nil {
		first = listing.MaxFirst
	}
	return float64(max(first, 1)), true
}
