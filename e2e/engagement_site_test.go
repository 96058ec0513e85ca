package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

const beaconRoute = "/api/telemetry/collect"

// engagementNode is a server with its database. Cases share one, and each makes a site of its own.
type engagementNode struct {
	*dogeartest.Server
	database *pgtest.Database
}

func serveEngagement(t *testing.T, server pgtest.Server, settings ...string) engagementNode {
	t.Helper()
	database := server.Empty(t)
	return engagementNode{dogeartest.On(database.URL, settings...).Serve(t), database}
}

// run runs each case in parallel.
func (n engagementNode) run(t *testing.T, cases map[string]func(*testing.T, engagementNode)) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, n)
		})
	}
}

type engagementSite struct {
	engagementNode
	slug string
}

// site creates a site. input holds further fields of CreateSiteInput.
func (n engagementNode) site(t *testing.T, input string) engagementSite {
	t.Helper()
	slug := rand.Text()
	n.Query(t, fmt.Sprintf(`mutation { createSite(input: {slug: %q, %s}) { slug } }`, slug, input), nil)
	return engagementSite{n, slug}
}

// midnightTwoDaysAgo anchors the tests' times. From its noon to the end of the next
// day, a beacon's clock is believed whatever the time now.
var midnightTwoDaysAgo = time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -2)

// recentHour and recentDate count from midnightTwoDaysAgo.
func recentHour(hour float64) time.Time {
	return midnightTwoDaysAgo.Add(time.Duration(hour * float64(time.Hour)))
}

func recentDate(day int) string { return midnightTwoDaysAgo.AddDate(0, 0, day).Format(time.DateOnly) }

// beaconEvent returns an event of the session "s". more are names and values in turn.
func beaconEvent(kind, path string, at time.Time, more ...any) dogeartest.Object {
	e := dogeartest.Object{"type": kind, "path": path, "ts": at.UnixMilli(), "sessionId": "s"}
	for i := 0; i < len(more); i += 2 {
		e[more[i].(string)] = more[i+1]
	}
	return e
}

func pageviewOf(path string, more ...any) dogeartest.Object {
	return beaconEvent("pageview", path, recentHour(13), more...)
}

func (s engagementSite) beacon(visitor string, events ...dogeartest.Object) dogeartest.Object {
	return dogeartest.Object{"schemaVersion": 1, "site": s.slug, "visitorId": visitor, "events": events}
}

func withFields(object, changes dogeartest.Object) dogeartest.Object {
	changed := maps.Clone(object)
	maps.Copy(changed, changes)
	return changed
}

func (s engagementSite) post(t *testing.T, beacon any, headers ...string) dogeartest.Reply {
	t.Helper()
	return s.Request(t, http.MethodPost, beaconRoute, beacon, headers...)
}

func acceptedReply(events int) string { return fmt.Sprintf(`{"success":true,"accepted":%d}`, events) }

// accept posts a beacon that must be stored whole.
func (s engagementSite) accept(t *testing.T, beacon dogeartest.Object, headers ...string) {
	t.Helper()
	expectReply(t, "beacon", s.post(t, beacon, headers...), http.StatusOK, acceptedReply(len(beacon["events"].([]dogeartest.Object))))
}

func (s engagementSite) send(t *testing.T, visitor string, events ...dogeartest.Object) {
	t.Helper()
	s.accept(t, s.beacon(visitor, events...))
}

// read returns the site's fields as JSON. In fields, DAYS stands for a range around the recent days.
func (s engagementSite) read(t *testing.T, fields string) string {
	t.Helper()
	days := fmt.Sprintf(`range: {from: %q, to: %q}`, recentDate(-5), recentDate(4))
	data := s.Query(t, fmt.Sprintf(`{ site(slug: %q) { %s } }`, s.slug, strings.ReplaceAll(fields, "DAYS", days)), nil)
	return strings.TrimSuffix(strings.TrimPrefix(data, `{"site":`), "}")
}

// expect rolls up, and compares the values of the site's fields with want.
func (s engagementSite) expect(t *testing.T, fields, want string) {
	t.Helper()
	s.RollUp(t)
	if got := valuesOfJSON(s.read(t, fields)); got != strings.Join(strings.Fields(want), " ") {
		t.Errorf("%s\n got: %s\nwant: %s", fields, got, want)
	}
}

// valuesOfJSON lists the values in order, with no names. Brackets mark each list.
func valuesOfJSON(text string) string {
	var values []string
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		isName := strings.HasPrefix(text[decoder.InputOffset():], ":")
		if !isName && token != json.Delim('{') && token != json.Delim('}') {
			values = append(values, strings.Replace(fmt.Sprint(token), "<nil>", "null", 1))
		}
	}
	return strings.NewReplacer("[ ]", "[]", "[ ", "[", " ]", "]").Replace(strings.Join(values, " "))
}

// stored returns an expression for each of the site's raw events, in order of time.
func (s engagementSite) stored(t *testing.T, expression string) []string {
	t.Helper()
	rows, _ := s.database.Pool.Query(t.Context(), `SELECT coalesce((`+expression+`)::text, '') FROM events
		WHERE site_id IN (SELECT id FROM sites WHERE slug = $1) ORDER BY ts, 1`, s.slug)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	return values
}

func (s engagementSite) expectStored(t *testing.T, expression string, want ...string) {
	t.Helper()
	if got := s.stored(t, expression); fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// suppress writes the record that an erasure leaves.
func (s engagementSite) suppress(t *testing.T, visitor string) {
	t.Helper()
	key, err := secret.LoadSuppressionKey(t.Context(), s.database.Pool)
	if err != nil {
		t.Fatal(err)
	}
	s.database.Exec(t, `INSERT INTO suppressions (site_id, visitor_hash) SELECT id, $2 FROM sites WHERE slug = $1`, s.slug, key.Hash(visitor))
}

func (n engagementNode) dropped(t *testing.T, cause string) float64 {
	t.Helper()
	return n.Metric(t, `dogear_events_dropped_total{cause="`+cause+`",mode="engagement"}`)
}

// TestEngagement holds the cases that depend on how events are stored.
func TestEngagement(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		serveEngagement(t, server).run(t, map[string]func(*testing.T, engagementNode){
			"one bad event of ten":           checkOneBadEventOfTen,
			"spellings of a path":            checkSpellingsOfAPath,
			"awkward text":                   checkAwkwardText,
			"the longest values":             checkTheLongestValues,
			"days follow the site's zone":    checkDaysFollowTheZone,
			"one visitor on three days":      checkOneVisitorOnThreeDays,
			"every content metric":           checkEveryContentMetric,
			"retries":                        checkRetriesAreStoredOnce,
			"retries across a clock's limit": checkRetriesAcrossAClockLimit,
			"arrival channels":               checkArrivalChannels,
			"a session past midnight":        checkASessionPastMidnight,
			"a chain and its conversion":     checkAChainAndItsConversion,
			"conversions by way of arrival":  checkConversionBreakdowns,
			"a chain deeper than ten":        checkAChainDeeperThanTen,
			"bots and people":                checkBotsAndPeople,
			"invented bot names":             checkInventedBotNames,
			"an access log":                  checkAnAccessLog,
			"explore":                        checkExplore,
			"explore refusals":               checkExploreRefusals,
			"a wrong clock":                  checkAWrongClockKeepsItsOrder,
			"export and import":              checkExportAndImport,
			"a ranged export":                checkARangedExport,
		})
	})
}

// TestWhatIsCollected holds the cases that are the same in every edition.
func TestWhatIsCollected(t *testing.T) {
	t.Parallel()
	serveEngagement(t, pgtest.Plain).run(t, map[string]func(*testing.T, engagementNode){
		"every setting":              checkEverySetting,
		"page identity":              checkPageIdentity,
		"a translated page":          checkATranslatedPage,
		"one name for each source":   checkOneNameForEachSource,
		"tags on a shared link":      checkTagsOnASharedLink,
		"own hosts":                  checkOwnHosts,
		"spam referrers":             checkSpamReferrers,
		"a wrong clock on two nodes": checkAWrongClockOnTwoNodes,
	})
}
