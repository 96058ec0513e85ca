package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/dogear/dogear/internal/calendar"
)

// api is the GraphQL API, in this process.
type api struct{ handler http.Handler }

// query returns the data of one that has no error. An error's text is for the model.
func (a api) query(ctx context.Context, text string, variables object) (object, error) {
	body, err := json.Marshal(object{"query": text, "variables": variables})
	if err != nil {
		return nil, err
	}
	request, recorder := httptest.NewRequestWithContext(ctx, http.MethodPost, "/graphql", bytes.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	a.handler.ServeHTTP(recorder, request)
	var answer struct {
		Data   object
		Errors []struct{ Message string }
	}
	if err := json.Unmarshal(recorder.Body.Bytes(), &answer); err != nil {
		return nil, err
	}
	if len(answer.Errors) > 0 {
		return nil, errors.New(answer.Errors[0].Message)
	}
	return answer.Data, nil
}

// site returns some fields of the site that the argument `site` names. Each of declared, such as "by: Dimension", is an argument that they use.
func (a api) site(ctx context.Context, arguments object, fields string, declared ...string) (object, error) {
	variables, list := object{"site": arguments["site"]}, "$site: String!"
	for _, declaration := range declared {
		name, _, _ := strings.Cut(declaration, ":")
		if list += ", $" + declaration; arguments[name] != nil {
			variables[name] = arguments[name]
		}
	}
	data, err := a.query(ctx, fmt.Sprintf("query (%s) { site(slug: $site) { %s } }", list, fields), variables)
	if err == nil && data["site"] == nil {
		err = fmt.Errorf("site: there is no site %.70q that this token may read: call list_sites for the slugs", arguments["site"])
	}
	found, _ := data["site"].(object)
	return found, err
}

// report returns one field of a site that takes a range, with the days that it covers. Each of declared is passed to the field.
func (a api) report(ctx context.Context, arguments object, field, selection string, declared ...string) (object, error) {
	clock, err := a.site(ctx, arguments, "today")
	if err != nil {
		return nil, err
	}
	today, err := calendar.ParseDay(fmt.Sprint(clock["today"]))
	if err != nil {
		return nil, err
	}
	days, before, err := daysOf(arguments, today)
	if err != nil {
		return nil, err
	}
	if arguments["range"] = rangeOf(days); arguments["compare"] == true {
		arguments["compare"] = rangeOf(before)
	} else {
		delete(arguments, "compare")
	}
	declared = append(declared, "range: DateRange!")
	var passed []string
	for _, declaration := range declared {
		name, _, _ := strings.Cut(declaration, ":")
		passed = append(passed, name+": $"+name)
	}
	found, err := a.site(ctx, arguments, fmt.Sprintf("%s(%s) { %s }", field, strings.Join(passed, ", "), selection), declared...)
	if err != nil {
		return nil, err
	}
	result := found[field].(object)
	if result["range"] = arguments["range"]; arguments["compare"] != nil {
		result["comparedWith"] = arguments["compare"]
	}
	return result, nil
}

func rangeOf(days calendar.Range) object {
	return object{"from": days.From.String(), "to": days.To.String()}
}
