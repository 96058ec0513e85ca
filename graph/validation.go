package graph

import (
	"context"
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/lexer"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

const (
	// maxNameBytes bounds aliases too. Errors quote names, and compare an unknown one with every known one.
	maxNameBytes = 256
	// maxValidationErrors is how many mistakes of a query are listed.
	maxValidationErrors = 10
	// maxValidationSteps bounds the fields and values that validation looks at. It enters
	// a fragment once for each operation and fragment that leads to it.
	maxValidationSteps = maxCost
	tooLargeToCheck    = "the query is too large to check: with its fragments it comes to over %d fields and values"
)

// nameLimit refuses a query that has a name over maxNameBytes, before it is parsed.
type nameLimit struct{}

func (nameLimit) ExtensionName() string                   { return "NameLimit" }
func (nameLimit) Validate(graphql.ExecutableSchema) error { return nil }

func (nameLimit) MutateOperationParameters(_ context.Context, params *graphql.RawParams) *gqlerror.Error {
	tokens := lexer.New(&ast.Source{Input: params.Query})
	// The parser reports what cannot be read.
	for token, err := tokens.ReadToken(); err == nil && token.Kind != lexer.EOF; token, err = tokens.ReadToken() {
		if token.Kind == lexer.Name && len(token.Value) > maxNameBytes {
			return limitError("the name on line %d is over the limit of %d bytes", token.Pos.Line, maxNameBytes)
		}
	}
	return nil
}

// validation bounds the checking of one query.
type validation struct {
	errors, steps int
}

// boundedRules returns the specification's rules, for one query.
func boundedRules() *rules.Rules {
	v, bounded := &validation{}, rules.NewRules()
	all := rules.NewDefaultRules()
	all.ReplaceRule(rules.OverlappingFieldsCanBeMergedRule.Name, v.fieldsCanBeMerged)
	for name, rule := range all.GetInner() {
		bounded.AddRule(name, func(events *core.Events, addError core.AddErrFunc) {
			rule(events, func(options ...core.ErrorOption) {
				if v.errors++; v.errors <= maxValidationErrors {
					addError(options...)
				}
			})
		})
	}
	bounded.AddRule("Bounded", v.endInTime)
	bounded.AddRule("NothingDeferred", ignoreDefer)
	return bounded
}

// ignoreDefer drops @defer once it is checked, as a server may. A response has one part, so gqlgen
// would give those fields as null, and go on resolving them after the request's limits have ended.
func ignoreDefer(events *core.Events, _ core.AddErrFunc) {
	drop := func(directives *ast.DirectiveList) {
		*directives = slices.DeleteFunc(*directives, func(d *ast.Directive) bool { return d.Name == "defer" })
	}
	events.OnInlineFragment(func(_ *core.Walker, fragment *ast.InlineFragment) { drop(&fragment.Directives) })
	events.OnFragmentSpread(func(_ *core.Walker, spread *ast.FragmentSpread) { drop(&spread.Directives) })
}

func (v *validation) over() bool {
	return v.errors >= maxValidationErrors || v.steps > maxValidationSteps
}

// endInTime ends a validation that is over its budget. gqlparser's walk cannot
// be stopped, so it empties the document, which is refused in any case.
func (v *validation) endInTime(events *core.Events, addError core.AddErrFunc) {
	ended := false
	step := func(walker *core.Walker) {
		if v.steps++; ended || !v.over() {
			return
		}
		if v.errors < maxValidationErrors {
			addError(core.Message(tooLargeToCheck, maxValidationSteps))
		}
		// What the emptied document seems to lack is no mistake of the caller's.
		ended, v.errors = true, maxValidationErrors
		for _, operation := range walker.Document.Operations {
			operation.SelectionSet = nil
		}
		for _, fragment := range walker.Document.Fragments {
			fragment.SelectionSet = nil
		}
	}
	events.OnOperation(func(walker *core.Walker, _ *ast.OperationDefinition) { step(walker) })
	events.OnField(func(walker *core.Walker, _ *ast.Field) { step(walker) })
	events.OnFragmentSpread(func(walker *core.Walker, _ *ast.FragmentSpread) { step(walker) })
	events.OnDirective(func(walker *core.Walker, _ *ast.Directive) { step(walker) })
	events.OnValue(func(walker *core.Walker, _ *ast.Value) { step(walker) })
}
