package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/classify/geo/geotest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

const (
	readerFacts   = `format('%s|%s|%s|%s|%s|%s|%s', host, browser, os, language, region, coalesce(words, 0), status)`
	factsSettings = "collectBrowser collectOs collectLanguage collectRegion"
)

func TestFactsAboutAReader(t *testing.T) {
	t.Parallel()
	serveEngagement(t, pgtest.Plain, "DOGEAR_GEOIP_DB="+geotest.MaxMindCity(t)).run(t, map[string]func(*testing.T, engagementNode){
		"from a beacon":      checkFactsOfABeacon,
		"exports and import": checkFactsAreExported,
		"from an access log": checkFactsOfALog,
	})
}

func (s engagementSite) sendFromSeattle(t *testing.T, visitor string, headers ...string) {
	t.Helper()
	s.accept(t, s.beacon(visitor, pageviewOf("/a", "words", 900, "status", 404)), append(headers,
		"Origin: https://www.example.com:8443", "Accept-Language: de-CH,en;q=0.5", "X-Forwarded-For: "+geotest.Seattle,
		"User-Agent: Mozilla/5.0 (X11; Linux x86_64; rv:142.0) Gecko/20100101 Firefox/142.0")...)
}

func checkFactsOfABeacon(t *testing.T, n engagementNode) {
	s := n.site(t, `origins: ["https://www.example.com:8443"]`)
	s.expect(t, factsSettings, "true true true false")
	s.sendFromSeattle(t, "a")
	n.Query(t, fmt.Sprintf(`mutation { updateSite(slug: %q, input: {collectRegion: true, collectOs: false}) { slug } }`, s.slug), nil)
	s.sendFromSeattle(t, "b")
	s.sendFromSeattle(t, "c", "CF-IPCountry: FR")
	s.expectStored(t, "visitor_id || ' ' || "+readerFacts,
		"a www.example.com|Firefox|Linux|de||900|404",
		"b www.example.com|Firefox||de|US-WA|900|404",
		"c www.example.com|Firefox||de||900|404")

	s.Run(t, "site", "update", s.slug, "--no-collect-browser", "--collect-os", "--no-collect-language")
	s.expect(t, factsSettings, "false true false true")
}

func checkFactsAreExported(t *testing.T, n engagementNode) {
	from := n.site(t, `origins: ["https://www.example.com:8443"], collectRegion: true`)
	from.sendFromSeattle(t, "v")
	exported := from.Run(t, "export", "--site", from.slug)
	held := n.Query(t, fmt.Sprintf(`{ erasurePreview(site: %q, visitorId: "v") { export } }`, from.slug), nil)
	for field := range strings.FieldsSeq(`"host":"www.example.com" "browser":"Firefox" "os":"Linux" "language":"de"
		"region":"US-WA" "words":900 "status":404`) {
		if !strings.Contains(strings.ReplaceAll(held, `\"`, `"`), field) {
			t.Errorf("the export of what is held lacks %s: %s", field, held)
		}
	}
	for settings, want := range map[string]string{
		"collectRegion: true": "www.example.com|Firefox|Linux|de|US-WA|900|404",
		"collectBrowser: false, collectOs: false, collectLanguage: false": "www.example.com|||||900|404",
	} {
		to := n.site(t, settings)
		to.expectImport(t, exported, "Events stored: 1\n")
		to.expectStored(t, readerFacts, want)
	}
}

func checkFactsOfALog(t *testing.T, n engagementNode) {
	s := n.site(t, "")
	log := "Docs.Example.com:443 " + nginxLine("/a", gptBotAgent) + fmt.Sprintf(`{"logger":"http.log.access","ts":%d,"status":304,`+
		`"request":{"host":"www.example.com","method":"GET","uri":"/b","headers":{"User-Agent":[%q],"Accept-Language":["en-US"]}}}`,
		recentHour(40).Unix(), gptBotAgent)
	s.expectImport(t, log, "Events stored: 2\n", "--format", "access-log")
	s.expectStored(t, readerFacts, "docs.example.com|||||0|200", "www.example.com|||en||0|304")
}
