package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

// checkLinkSeesNothingOutside gives two sites the same events inside a link's conditions, and others outside them, by the
// same visitors in the same sessions. Whatever the link may ask must have one answer on both, and so tells nothing of those.
func checkLinkSeesNothingOutside(t *testing.T, n engagementNode) {
	f, now := storetest.Of(t, n.database), time.Now()
	f.Advance(now.Sub(f.Now()))
	isInside := func(e event.Event) bool { return strings.HasPrefix(e.Path, "/blog/") && e.Host == "www.example.com" }
	const where = `where: [{dimension: PAGE, op: STARTS_WITH, values: ["/blog/"]}, {dimension: HOST, values: ["www.example.com"]}]`

	var sites [2]*site.Site
	for i := range sites {
		sites[i] = f.Site(t, fmt.Sprint("twin", i), "UTC")
		// The newsroom's last hour is still to come, and would arrive between two answers.
		shared := bruteforce.GenerateNewsroom(storetest.Seeded(1), sites[i], now.Add(-2*time.Hour), 20)
		events := slices.DeleteFunc(slices.Clone(shared), func(e event.Event) bool { return !isInside(e) && e.At.After(now.AddDate(0, 0, -20)) })
		for j, e := range shared {
			if isInside(e) && e.Type == event.Pageview && j%(2+i) == 0 {
				events = append(events, outsideNeighbours(e, i)...)
			}
		}
		f.Append(t, events...)
	}
	n.RollUp(t)

	today := calendar.DayOf(now, time.UTC)
	days := fmt.Sprintf(`range: {from: "%s", to: "%s"}`, today-15, today-1)
	answered, adminSeesMore := 0, 0
	for batch := range slices.Chunk(linkQuestions(), 10) {
		// Each batch has links of its own, to stay within their budget.
		headers := [2]string{sharedLinkWith(t, n.Server, sites[0].Slug, where).header(), sharedLinkWith(t, n.Server, sites[1].Slug, where).header()}
		for _, question := range batch {
			ask := func(twin int, headers ...string) string {
				query := fmt.Sprintf(`{ site(slug: %q) { %s } }`, sites[twin].Slug, strings.ReplaceAll(question, "DAYS", days))
				answer := n.TryQuery(t, query, nil, headers...)
				if len(answer.Errors) > 0 && answer.Errors[0].Extensions.Code != "FORBIDDEN" {
					t.Errorf("%s: %+v", question, answer.Errors)
				}
				return string(answer.Data)
			}
			one, other := ask(0, headers[0]), ask(1, headers[1])
			if one != other {
				t.Errorf("%s tells the sites apart:\n%.600s\n%.600s", question, one, other)
			}
			if one != `{"site":null}` {
				answered++
			}
			if adminSeesMore < 5 && ask(0) != ask(1) {
				adminSeesMore++
			}
		}
	}
	if answered < len(explore.Dimensions) || adminSeesMore < 5 {
		t.Errorf("the test shows little: the link got %d answers, and an admin tells the sites apart by %d", answered, adminSeesMore)
	}
}

// outsideNeighbours returns what the visitor of a view also did, outside the link's conditions, on one of the twins.
func outsideNeighbours(view event.Event, twin int) (events []event.Event) {
	secret := fmt.Sprint("secret", twin)
	for i, change := range []func(*event.Event){
		// Before the view, from the same referrer and as deep: how a session arrived is a fact of each of its events.
		func(e *event.Event) { e.Path, e.At = "/docs/"+secret, e.At.Add(-time.Millisecond) },
		func(e *event.Event) { e.Path, e.At = "/"+secret, e.At.Add(10*time.Second) },
		func(e *event.Event) {
			e.Path, e.Type, e.Target, e.At = "/"+secret, event.FormSubmit, secret, e.At.Add(11*time.Second)
		},
		func(e *event.Event) {
			e.Path, e.SessionID, e.At = "/"+secret, secret, e.At.Add(-time.Duration(1+twin)*25*time.Hour)
		},
		func(e *event.Event) { e.Host, e.SessionID, e.At = secret+".example.com", secret, e.At.Add(time.Minute) },
	} {
		e := view
		e.ID, e.Title, e.Page = event.NewID(fmt.Sprint(view.ID, i)), secret, event.Page{Authors: []string{secret}, PublishedAt: e.At.Format(time.RFC3339)}.Encode()
		if change(&e); e.At.After(time.Now().AddDate(0, 0, -19)) {
			events = append(events, e)
		}
	}
	return events
}

// linkQuestions asks for every report, and of explore and funnel by and under every dimension.
func linkQuestions() (questions []string) {
	var metrics string
	for _, m := range explore.Metrics {
		metrics += " " + m.Name
		questions = append(questions, fmt.Sprintf(`explore(DAYS, by: [PAGE], orderBy: %s) { rows { keys } }`, m.Order))
	}
	for _, d := range explore.Dimensions {
		property := map[bool]string{true: `property: "plan"`}[d.Name == explore.Property]
		test := fmt.Sprintf(`dimension: %s, %s op: CONTAINS, values: ["secret0", "new"]`, d.Name, property)
		questions = append(questions, fmt.Sprintf(`explore(DAYS, by: [%s] %s) { totals {%s } rows { keys title metrics {%[3]s } } }`, d.Name, property, metrics),
			fmt.Sprintf(`a: explore(DAYS, where: [{%s, scope: VISITOR}]) { totals { views } }
				b: explore(DAYS, where: [{dimension: DEVICE, values: ["desktop"], scope: SESSION, and: [{%[1]s}]}]) { totals { views } }
				c: funnel(DAYS, steps: [{where: []}, {where: [{%[1]s, scope: SESSION}]}]) { steps { visitors } }
				d: funnel(DAYS, by: %s %s, steps: [{where: []}, {where: []}]) { groups { key steps { visitors } } }`, test, d.Name, property))
	}
	questions = append(questions, `explore(DAYS, by: [PAGE], search: "secret0") { rows { keys } }`, `explore(DAYS, by: [PAGE, HOST]) { rows { keys title } }`)
	for _, name := range slices.Sorted(maps.Keys(siteFieldRules)) {
		if rule := siteFieldRules[name]; rule.least <= confinedLink && name != "slug" && name != "createdAt" {
			questions = append(questions, name+rule.rest)
		}
	}
	return questions
}
