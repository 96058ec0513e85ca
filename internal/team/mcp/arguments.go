package mcp

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/dogear/dogear/internal/engagement/explore"
)

const maxRows = 100

type (
	schema  = jsonschema.Schema
	schemas = map[string]*schema
)

// closed refuses an argument that it does not list, so that a misspelt one is an error and not a wrong answer.
func closed(properties schemas, required ...string) *schema {
	// The library wants each use of a schema to be a value of its own.
	return (&schema{Type: "object", Properties: properties, Required: required, AdditionalProperties: &schema{Not: &schema{}}}).CloneSchemas()
}

func text(description string) *schema { return &schema{Type: "string", Description: description} }

func oneOf[Item any](description string, items []Item, name func(Item) any) *schema {
	s := text(description)
	for _, item := range items {
		s.Enum = append(s.Enum, fmt.Sprint(name(item)))
	}
	return s
}

func choice[Item any](description string, items ...Item) *schema {
	return oneOf(description, items, func(item Item) any { return item })
}

func listOf(description string, item *schema, most int) *schema {
	return &schema{Type: "array", Description: description, Items: item, MaxItems: &most}
}

func number(description string, least, most float64) *schema {
	return &schema{Type: "integer", Description: description, Minimum: &least, Maximum: &most}
}

func withDefault(s *schema, value any) *schema {
	s.Default, _ = json.Marshal(value) // only literals are given
	return s
}

func dimension(description string) *schema {
	return oneOf(description, explore.Dimensions, func(d *explore.Dimension) any { return d.Name })
}

func metric(description string) *schema {
	return oneOf(description, explore.Metrics, func(m *explore.Metric) any { return m.Name })
}

func first(what string, most float64) *schema {
	return withDefault(number("How many "+what+".", 1, most), 10)
}

var (
	siteArgument     = text("A site's slug, from list_sites.")
	propertyArgument = text("The property's name, for the dimension PROPERTY.")
	goalArgument     = text("Counts only the conversions of the goal with this name.")
)

func where(description string) *schema {
	clause := schemas{
		"dimension": dimension("What to look at."), "property": propertyArgument,
		"op":     choice("IS if left out. Only IS and IS_NOT mind letter case.", explore.Operators...),
		"values": listOf("It holds if any of these fits.", text(""), explore.MaxValues),
	}
	condition := maps.Clone(clause)
	condition["scope"] = choice("EVENT, the default, keeps the events that fit. The others keep all of their sessions or visitors.", explore.Scopes...)
	condition["and"] = listOf("With a scope: more that the same event must fit.", closed(clause, "dimension", "values"), explore.MaxConditions)
	return listOf(description, closed(condition, "dimension", "values"), explore.MaxConditions)
}

// overDays returns the arguments of a report: a site, its days, and more.
func overDays(more schemas) schemas {
	var names []string
	for _, p := range periods {
		names = append(names, p.name)
	}
	arguments := schemas{
		"site":   siteArgument,
		"period": choice("The days, by the site's clock. Weeks start on Monday. Give this, or else from and to.", names...),
		"from":   text("The first day, as YYYY-MM-DD."), "to": text("The last day, which is included."),
	}
	maps.Copy(arguments, more)
	return arguments
}
