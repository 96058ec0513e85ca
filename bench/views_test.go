package bench

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
)

// operation is one of the dashboard's own queries, with the variables that a view adds to its scope.
type operation struct {
	// folder is under web/dashboard/views, and one of its documents has an operation of that name.
	folder, name string
	variables    dogeartest.Object
}

func (op operation) document(b *testing.B) string {
	files, _ := filepath.Glob(filepath.Join("../web/dashboard/views", op.folder, "*.graphql")) // the pattern is well formed
	for _, file := range files {
		document, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		if strings.Contains(string(document), "query "+op.name+"(") {
			return string(document)
		}
	}
	b.Fatalf("%s has no query %s", op.folder, op.name)
	return ""
}

// view is what one of the dashboard's views asks for when it opens.
type view struct {
	name string
	// path is the page that the view is about, if any.
	path       string
	operations []operation
}

func list(by string, more dogeartest.Object) operation {
	variables := dogeartest.Object{"by": by}
	maps.Copy(variables, more)
	return operation{"lists", "List", variables}
}

func credit(by string) operation { return operation{"credit", "Credit", dogeartest.Object{"by": by}} }

var (
	goals    = operation{folder: "conversions", name: "FormGoals"}
	sessions = dogeartest.Object{"sessions": true}
	actions  = dogeartest.Object{"actions": true, "orderBy": "ACTIONS"}

	overview     = operation{folder: "overview", name: "Overview"}
	overviewView = view{"Overview", "", []operation{overview}}
	contentView  = view{"Content", "", []operation{
		{"overview", "Overview", dogeartest.Object{"pagesBy": "CONTENT_TYPE", "sourcesBy": "CHANNEL", "campaigns": false}},
		{folder: "content", name: "Pages"}, credit("PAGE"),
	}}
	// The page is the history's most popular.
	pageView = view{"One page", "/blog/post-0", []operation{
		{"overview", "Overview", dogeartest.Object{"pagesBy": "PREVIOUS_PAGE", "sourcesBy": "CHANNEL", "campaignsBy": "NEXT_PAGE"}},
		{"content", "Scrolling", dogeartest.Object{"bands": true}}, credit("PAGE"), postByAge,
		list("CTA_TARGET", actions), list("DOWNLOAD_TARGET", actions), list("OUTBOUND_TARGET", actions),
		{"shares", "Chains", dogeartest.Object{"first": 5, "branches": 5}},
	}}
	views = []view{
		{"Sites", "", []operation{{folder: "sites", name: "SiteTrend"}}},
		overviewView,
		contentView,
		pageView,
		{"Posts", "", []operation{postGroups, newPosts, fadingPosts}},
		{"Shares", "", []operation{
			{"shares", "Chains", dogeartest.Object{"first": 14, "branches": 5}}, goals,
			list("CHANNEL", sessions), list("CHANNEL", sessions), list("SOURCE", sessions), list("CAMPAIGN", sessions),
		}},
		{"Conversions", "", []operation{
			{folder: "conversions", name: "ConversionTrend"}, {"conversions", "GoalFigures", dogeartest.Object{"member": true}},
			credit("PAGE"), credit("AUTHOR"), credit("SOURCE"), credit("CAMPAIGN"),
			{"conversions", "FormSubmits", dogeartest.Object{"first": 10}},
		}},
		{"AI", "", []operation{
			{folder: "ai", name: "Crawlers"}, {folder: "ai", name: "Crawlers"},
			{"ai", "CrawledPages", dogeartest.Object{"aiOnly": true, "first": 10}},
			list("CHANNEL", sessions), list("SOURCE", sessions), assistantPages,
		}},
		{"Live", "", []operation{{folder: "live", name: "LiveReaders"}, rightNow}},
	}
	// Each is the commonest of its kind, and so the slowest.
	filters = [][2]string{{"device", "desktop"}, {"channel", "SEARCH"}, {"country", "US"}}
)

func measureViews(b *testing.B, server *dogeartest.Server) {
	for _, v := range views {
		figure(v.name+" view, 30 days and 90", "%s and %s", median(9, v.opener(b, server, 30, nil)), median(9, v.opener(b, server, 90, nil)))
	}
	for _, v := range []view{overviewView, contentView, pageView} {
		for _, filter := range filters {
			took := median(9, v.opener(b, server, 30, dogeartest.Object{filter[0]: filter[1]}))
			figure(fmt.Sprintf("%s view, 30 days, %s %s", v.name, filter[0], filter[1]), "%s", took)
		}
	}
}

// scope has the variables that all of a view's queries share. The server ignores those that one does not declare.
func (v view) scope(days calendar.Day, filter dogeartest.Object) dogeartest.Object {
	scope := dogeartest.Object{"slug": slug, "range": variable(lastDays(days)), "filter": filter}
	where := []dogeartest.Object{}
	for name, value := range filter {
		where = append(where, dogeartest.Object{"dimension": strings.ToUpper(name), "values": []any{value}})
	}
	if v.path != "" {
		scope["path"], scope["sharedPath"] = v.path, v.path
		where = append(where, dogeartest.Object{"dimension": "PAGE", "values": []any{v.path}})
	}
	scope["where"] = where
	return scope
}

// opener returns a function that sends all of a view's queries at once, as a browser does, and waits for the last.
func (v view) opener(b *testing.B, server *dogeartest.Server, days calendar.Day, filter dogeartest.Object) func() {
	var requests []dogeartest.Object
	for _, op := range v.operations {
		variables := v.scope(days, filter)
		maps.Copy(variables, op.variables)
		requests = append(requests, dogeartest.Object{"query": op.document(b), "operationName": op.name, "variables": variables})
	}
	return func() {
		var all errgroup.Group
		for _, request := range requests {
			all.Go(func() error { return send(server, request) })
		}
		if err := all.Wait(); err != nil {
			b.Fatalf("%s view: %v", v.name, err)
		}
	}
}

func send(server *dogeartest.Server, request dogeartest.Object) error {
	reply, err := server.TryRequest(http.MethodPost, "/graphql", request, "Content-Type: application/json", "Authorization: Bearer "+dogeartest.AdminToken)
	if err != nil {
		return err
	}
	var answer dogeartest.Answer
	if json.Unmarshal([]byte(reply.Body), &answer) != nil || len(answer.Errors) > 0 || !strings.HasPrefix(string(answer.Data), `{"site":{`) {
		return fmt.Errorf("%s: status %d, %.300s", request["operationName"], reply.Status, reply.Body)
	}
	return nil
}
