package postgres_test

import (
	"archive/zip"
	"bytes"
	"encoding/hex"
	"io"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/dailyid"
	"github.com/dogear/dogear/internal/ops/backup"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

// dailyFixture has a site whose day ends three hours after the clock starts.
type dailyFixture struct {
	*storetest.Fixture
	blog *site.Site
}

const untilMidnight = 3 * time.Hour

func newDailyFixture(t *testing.T, server pgtest.Server) dailyFixture {
	f := storetest.New(t, server)
	return dailyFixture{f, f.Site(t, "blog", "Asia/Tokyo")}
}

func (f dailyFixture) expect(t *testing.T, events, visitors, sessions int) {
	t.Helper()
	got := []int{
		f.Count(t, `SELECT count(*) FROM events`), f.Count(t, `SELECT count(DISTINCT visitor_id) FROM events`),
		f.Count(t, `SELECT count(DISTINCT session_id) FROM events`),
	}
	if want := []int{events, visitors, sessions}; !slices.Equal(got, want) {
		t.Errorf("events, visitors and sessions are %v, want %v", got, want)
	}
}

func TestARetryOfADailyIDIsStoredOnceAcrossMidnight(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f := newDailyFixture(t, server)
		f.Advance(untilMidnight - time.Minute)
		believed, skewed := f.Now(), f.Now().AddDate(1, 0, 0)
		for range 2 {
			for _, agent := range []string{"A", "B"} {
				f.Append(t, slices.Concat(f.DailyView(t, f.blog, agent, believed), f.DailyView(t, f.blog, agent, skewed))...)
			}
			f.expect(t, 4, 2, 2)
		}
		inFlight := f.DailyView(t, f.blog, "A", believed.Add(time.Second))

		f.Advance(2 * time.Minute)
		storetest.Must(t, f.Store.DestroyOldSalts(t.Context()))
		f.Append(t, slices.Concat(f.DailyView(t, f.blog, "A", believed), f.DailyView(t, f.blog, "A", skewed))...)
		f.expect(t, 4, 2, 2)
		f.Append(t, slices.Concat(inFlight, f.DailyView(t, f.blog, "A", believed.Add(time.Second)))...)
		f.expect(t, 5, 2, 2)
		f.Append(t, f.DailyView(t, f.blog, "A", f.Now())...)
		f.expect(t, 6, 3, 3)
	})
}

func TestWritersAgreeOnADailySessionUntilItIsErasedOrExpires(t *testing.T) {
	t.Parallel()
	f := newDailyFixture(t, pgtest.Plain)
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() { f.Append(t, f.DailyView(t, f.blog, "A", f.Now().Add(time.Duration(-i)*time.Minute))...) })
	}
	writers.Wait()
	f.expect(t, 8, 1, 1)
	f.Advance(dailyid.SessionIdle)
	erased := f.DailyView(t, f.blog, "A", f.Now())
	f.Append(t, slices.Concat(erased, f.DailyView(t, f.blog, "B", f.Now()))...)
	f.expect(t, 10, 2, 3)

	f.RollUp(t)
	storetest.Must(t, f.Store.Purge(t.Context(), f.blog, []string{erased[0].VisitorID}))
	f.Append(t, f.DailyView(t, f.blog, "A", f.Now().Add(time.Second))...)
	f.ExpectNowhere(t, erased[0].VisitorID)
	for _, left := range []int{1, 0} {
		f.Advance(dailyid.SessionMemory - time.Minute)
		storetest.Must(t, f.Store.ExpireDailySessions(t.Context()))
		if got := f.Count(t, `SELECT count(*) FROM daily_sessions`); got != left {
			t.Errorf("%d sessions are kept, want %d", got, left)
		}
	}

	f.Append(t, f.DailyView(t, f.blog, "B", f.Now())...)
	storetest.Must(t, f.Store.PurgeSite(t.Context(), f.blog.ID))
	storetest.Must(t, f.Store.DestroyOldSalts(t.Context()))
	if tables := f.TablesWhere(t, "site_id", f.blog.ID); len(tables) > 0 {
		t.Errorf("a deleted site still has rows in %v", tables)
	}
}

func TestADaysSaltOutlivesItNowhere(t *testing.T) {
	t.Parallel()
	f := newDailyFixture(t, pgtest.Plain)
	text := func(query string) (value string) {
		storetest.Must(t, f.Pool.QueryRow(t.Context(), query).Scan(&value))
		return value
	}
	midnight := f.Now().Add(untilMidnight)
	first := f.DailyView(t, f.blog, "A", f.Now())
	f.Append(t, first...)
	salt, err := f.Store.DailySalt(t.Context(), f.blog.ID, midnight)
	storetest.Must(t, err)
	half, file := text(`SELECT encode(half, 'hex') FROM daily_salts`), text(`SELECT pg_relation_filepath('daily_salts')`)
	otherSite, err := f.Store.DailySalt(t.Context(), f.blog.ID+1, midnight.Add(time.Hour))
	storetest.Must(t, err)
	secrets := []string{half, hex.EncodeToString(salt.Key)}

	var backedUp bytes.Buffer
	_, err = backup.Write(t.Context(), f.Pool, nil, &backedUp)
	storetest.Must(t, err)
	archive, err := zip.NewReader(bytes.NewReader(backedUp.Bytes()), int64(backedUp.Len()))
	storetest.Must(t, err)
	var tables []byte
	for _, entry := range archive.File {
		reader, err := entry.Open()
		storetest.Must(t, err)
		content, err := io.ReadAll(reader)
		storetest.Must(t, err)
		tables = append(tables, content...)
	}
	inBackup := func(text string) bool { return bytes.Contains(tables, []byte(text)) }
	if slices.ContainsFunc(secrets, inBackup) || !inBackup(first[0].VisitorID) {
		t.Error("a backup of that day must have its events, and not its salt")
	}

	f.Exec(t, `ANALYZE daily_salts`)
	f.Advance(untilMidnight - time.Millisecond)
	storetest.Must(t, f.Store.DestroyOldSalts(t.Context()))
	if len(f.TablesHolding(t, half)) != 1 {
		t.Fatal("the salt went before its day had ended")
	}
	f.Advance(time.Millisecond)
	storetest.Must(t, f.Store.DestroyOldSalts(t.Context()))
	f.ExpectNowhere(t, secrets...)
	if n := f.Count(t, `SELECT count(*) FROM pg_stats s WHERE strpos(s::text, $1) > 0`, half); n > 0 {
		t.Error("the planner's statistics hold the salt")
	}
	if size := f.Count(t, `SELECT coalesce((pg_stat_file($1, true)).size, 0)`, file); size > 0 {
		t.Errorf("the file that held the salt still has %d bytes", size)
	}
	if text(`SELECT relpersistence::text FROM pg_class WHERE relname = 'daily_salts'`) != "u" {
		t.Error("the salts are written to the write-ahead log")
	}

	if kept, err := f.Store.DailySalt(t.Context(), f.blog.ID+1, midnight.Add(time.Hour)); err != nil || !bytes.Equal(kept.Key, otherSite.Key) {
		t.Errorf("a salt whose day goes on was lost: %v", err)
	}
	// Not even a node whose clock is set back gets the id again.
	f.Advance(-untilMidnight)
	if again := f.DailyView(t, f.blog, "A", f.Now()); again[0].VisitorID == first[0].VisitorID {
		t.Error("yesterday's id was worked out again")
	}
}
