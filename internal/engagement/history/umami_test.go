package history_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

func uuid(n int) string { return fmt.Sprintf("00000000-0000-4000-8000-%012d", n) }

// umamiDays are one before the horizon, and one after it.
var umamiDays = []string{"2024-03-20", "2026-10-20"}

// umamiTables has two visitors on each day. One comes from a newsletter, opens two pages and buys twice.
func umamiTables() (events, data string) {
	events = "website_id,session_id,visit_id,event_id,hostname,browser,os,device,country,url_path,url_query,referrer_domain,event_type,event_name,created_at\n"
	data = "website_id,event_id,data_key,string_value,data_type,created_at\n"
	for d, date := range umamiDays {
		add := func(visitor, id int, rest string) {
			events += fmt.Sprintf("%s,%s,%s,%s,example.com,%s,%s 13:%02d:30\n", uuid(1), uuid(visitor), uuid(100*d+visitor), uuid(100*d+id), rest, date, id)
		}
		const phone = "crios,iOS,mobile,DE,"
		add(2, 13, phone+`/b/#top,,example.com,1,\N`)
		add(2, 12, phone+"/a,utm_source=news&utm_campaign=big+day,,1,")
		add(2, 14, phone+"/b,,,2,Buy")
		add(2, 15, phone+"/b,,,2,Buy")
		add(2, 16, phone+"/b,,,2,share")
		add(2, 17, phone+"/b,,,5,")
		add(3, 18, "edge-chromium,Windows Server 2003,laptop,,/#/a,,google.com,1,")
		for id, currency := range map[int]string{14: "USD", 15: "EUR"} {
			data += fmt.Sprintf("%s,%s,revenue,19.9000,2,%s 13:14:30\n%[1]s,%[2]s,currency,%[4]s,1,%[3]s 13:14:30\n", uuid(1), uuid(100*d+id), date, currency)
		}
	}
	return events, data
}

func (f *fixture) expectUmamisDays(t *testing.T) {
	t.Helper()
	for _, date := range umamiDays {
		on := between(date, date)
		f.expect(t, on, "PAGE", "views", counts{"/a": 2, "/b": 1})
		f.expect(t, on, "EXIT_PAGE", "sessions", counts{"/a": 1, "/b": 1})
		f.expect(t, on, "SOURCE", "visitors", counts{"news": 1, "Google": 1})
		f.expect(t, on, "CAMPAIGN", "sessions", counts{"big day": 1, "": 1})
		f.expect(t, on, "BROWSER", "visitors", counts{"Chrome": 1, "Edge": 1})
		f.expect(t, on, "OS", "visitors", counts{"iOS": 1, "Windows": 1})
		f.expect(t, on, "DEVICE", "visitors", counts{"mobile": 1, "desktop": 1})
		f.expect(t, on, "EVENT", "actions", counts{"pageview": 0, "Buy": 2, "share (custom)": 1})
	}
	f.expect(t, between(umamiDays[0], umamiDays[0]), "", "realReads", counts{"": null})
	if bought := f.Count(t, `SELECT count(*) FROM events WHERE (coalesce(value_cents, 0), props) IN
		((1990, '{"currency":"USD","revenue":"19.9"}'), (0, '{"currency":"EUR","revenue":"19.9"}'))`); bought != 2 {
		t.Errorf("%d purchases have their value and properties", bought)
	}
}

func TestUmamisExport(t *testing.T) {
	t.Parallel()
	events, data := umamiTables()
	for name, save := range map[string]*strings.Replacer{
		"as it is": strings.NewReplacer(),
		"from a spreadsheet": strings.NewReplacer(",", ";", "\n", "\r\n", "website_id", "\ufeffwebsite_id", "19.9000", "19,9",
			"2024-03-20 13", "3/20/24 1", "2026-10-20 13", "10/20/26 1", ":30", " PM"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			im := f.bring(t, "umami", files{
				"x/website_event.csv": save.Replace(events + "a,b\n"), "x/event_data.csv": save.Replace(data), "x/session_data.csv": "",
				"__MACOSX/x/._website_event.csv": "\x00",
			}.zipped(t))
			if im.Events != 6 || im.Days != 1 || im.BadCount != 1 || !strings.Contains(im.BadRows[0], "website_event.csv, line 16") {
				t.Errorf("the summary is %+v", im.Summary)
			}
			f.expectUmamisDays(t)
		})
	}
}

func TestFilesThatAreNotUmamisEventsAreRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	events, data := umamiTables()
	for file, cause := range map[string]string{
		files{"pages.csv": "x,y\n/a,1\n"}.zipped(t): "has no dates",
		data: "together with website_event.csv",
		strings.Replace(events, uuid(1), uuid(9), 1): "several websites",
		strings.ReplaceAll(events, " 13:", " 25:"):   "created_at: must be a date and a time",
	} {
		_, err := f.try(t, "umami", file)
		expectFailure(t, err, cause)
	}
	f.expectNothing(t)
}

func TestUmamisDatabase(t *testing.T) {
	t.Parallel()
	f, theirs := newFixture(t), pgtest.Plain.Empty(t)
	run := func(url, website string) (*history.Import, error) {
		return f.service.Run(t.Context(), history.Request{
			Site: f.site, Format: history.FormatNamed("umami"), Input: &history.Input{URL: url, Website: website},
		})
	}
	theirs.Exec(t, `CREATE SCHEMA stats;
		CREATE TABLE stats.rows (website_id uuid, session_id uuid, visit_id uuid, event_id uuid, hostname text, browser text, os text,
			device text, country char(2), url_path text, url_query text, referrer_domain text, event_type int, event_name text, created_at timestamp);
		CREATE TABLE stats.event_data (website_id uuid, website_event_id uuid, data_key text, string_value text, data_type int, created_at timestamp)`)
	events, data := umamiTables()
	conn, err := theirs.Pool.Acquire(t.Context())
	must(t, err)
	defer conn.Release()
	for table, rows := range map[string]string{"rows": events, "event_data": data} {
		_, err := conn.Conn().PgConn().CopyFrom(t.Context(), strings.NewReader(rows), "COPY stats."+table+" FROM STDIN CSV HEADER")
		must(t, err)
	}
	theirs.Exec(t, `CREATE TABLE stats.session AS SELECT DISTINCT session_id, hostname, browser, os, device, country FROM stats.rows;
		CREATE TABLE stats.website_event AS SELECT website_id, session_id, visit_id, event_id, url_path, url_query, referrer_domain,
			event_type, event_name, created_at AT TIME ZONE 'UTC' AS created_at FROM stats.rows;
		ALTER TABLE stats.event_data ADD number_value numeric(19, 4);
		UPDATE stats.event_data SET number_value = string_value::numeric, string_value = NULL WHERE data_type = 2;
		CREATE TABLE stats.website (website_id uuid, domain text, reset_at timestamptz, deleted_at timestamptz);
		INSERT INTO stats.website VALUES ('`+uuid(1)+`', 'www.one.example'), ('`+uuid(9)+`', 'two.example')`)

	_, err = run(theirs.URL, "")
	expectFailure(t, err, "add ?schema=NAME")
	url := theirs.URL + "&schema=stats&connection_limit=1"
	_, err = run(url, "")
	expectFailure(t, err, uuid(9)+"  two.example")
	if _, err = run("postgresql://me:se/cret@127.0.0.1:x/umami", ""); err == nil || strings.Contains(err.Error(), "cret") {
		t.Errorf("a broken URL gave %v", err)
	}
	_, err = run(url, "one.example")
	must(t, err)
	f.expectUmamisDays(t)
}
