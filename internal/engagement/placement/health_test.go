package placement_test

import (
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/store"
)

func TestHealthFollowsAMoveAndNamesPartsThatWereSetAside(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	expect := func(sites int, warning string) {
		t.Helper()
		health, err := f.Stores.Health(t.Context())
		must(t, err)
		warnings := strings.Join(health.Warnings, "\n")
		if !health.Reachable || health.Problem != nil || health.Sites != sites || !strings.Contains(warnings, warning) || (warning == "") != (warnings == "") {
			t.Fatalf("want %d sites and %q: %d, %+v", sites, warning, health.Sites, health.Health)
		}
	}
	f.Append(t, f.events...)
	expect(0, "")
	f.move(t, store.ClickHouse)
	expect(1, "left a copy of: 1")
	f.prune(t)
	expect(1, "")

	partition := f.Database.Texts(t, "SELECT partition_id"+f.Database.System("parts")+" AND active AND table = 'events' LIMIT 1", &wire.Args{})
	f.Database.Exec(t, "ALTER TABLE $events DETACH PARTITION ID '"+partition[0]+"'")
	expect(1, "system.detached_parts")

	f.Database.Exec(t, "DROP TABLE $events")
	if health, err := f.Stores.Health(t.Context()); err != nil || !health.Reachable || health.RollupAgeSeconds != nil ||
		health.Problem == nil || !strings.Contains(*health.Problem, "UNKNOWN_TABLE") {
		t.Errorf("without its table: %+v, %v", health.Health, err)
	}
}
