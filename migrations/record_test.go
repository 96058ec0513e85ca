package migrations_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	appevent "github.com/dogear/dogear/internal/app/event"
	appstore "github.com/dogear/dogear/internal/app/store"
	"github.com/dogear/dogear/internal/ops/backup"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

// What is true of every recorded database.
const (
	releaseUser     = "admin@example.com"
	releasePassword = "recorded for the upgrade test"
	releaseErased   = "erased-visitor"
	// Its first events are old enough to have left only their rollups.
	releaseAgeDays = 100
	releaseAge     = releaseAgeDays * 24 * time.Hour
)

func recordRelease(t *testing.T, folder string) {
	f := storetest.New(t, pgtest.Plain)
	blog := f.Site(t, "blog", "Europe/Berlin")
	old := bruteforce.Generate(storetest.Seeded(1), blog, f.LastDays(blog, 3), 40)
	for i := range old {
		old[i].Path += ".html" // their titles outlive them, which a count of the later events could not know
	}
	f.Append(t, old...)
	f.RollUp(t)
	f.Advance(releaseAge)
	must(t, f.Store.Expire(t.Context()))

	events := bruteforce.Generate(storetest.Seeded(2), blog, f.LastDays(blog, 3), 80)
	events[0].VisitorID = releaseErased
	f.Append(t, events...)
	erasures := f.Erasures(t)
	_, err := erasures.Erase(t.Context(), blog, erasure.Subject{ID: releaseErased})
	must(t, err)
	must(t, erasures.FinishPending(t.Context()))
	f.RollUp(t)

	recordApp(t, f)
	settings := site.DefaultSettings()
	settings.Origins = []string{"https://counts.example.com"}
	_, err = f.Sites.Create(t.Context(), "counts", site.Aggregate, settings)
	must(t, err)
	_, err = account.NewService(f.Pool, f.Now).CreateUser(t.Context(), releaseUser, releasePassword, account.Grant{Role: account.Admin})
	must(t, err)

	var file bytes.Buffer
	_, err = backup.Write(t.Context(), f.Pool, nil, &file)
	must(t, err)
	archive, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	must(t, os.CopyFS(filepath.Join(folder, "backup"), archive)) // refuses to overwrite
	must(t, os.WriteFile(filepath.Join(folder, "figures.txt"), []byte(releaseFigures(t, f)), 0o600))
}

func recordApp(t *testing.T, f *storetest.Fixture) {
	tv, err := f.Sites.Create(t.Context(), "tv", site.App, site.DefaultSettings())
	must(t, err)
	for i := range 8 {
		at := f.Now().Add(-time.Duration(24+5*i) * time.Hour)
		request, err := appevent.ParseRequest(fmt.Appendf(nil, `{"service": "tv", "device_id": "device-%d", "platform": "roku",
			"events": [{"event_id": "event-%d", "event_type": "heartbeat", "timestamp": %d}]}`, i%3, i, at.UnixMilli()))
		must(t, err)
		messages, _ := request.Messages(appevent.Sender{SiteID: tv.ID, ReceivedAt: at})
		_, err = appStore(f).Load(t.Context(), messages)
		must(t, err)
	}
	must(t, appStore(f).RollUp(t.Context()))
}

func appStore(f *storetest.Fixture) *appstore.Store {
	return appstore.New(f.Pool, f.Key, []string{"heartbeat"}, f.Now)
}
