package clickhouse_test

import (
	"testing"

	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	storetest.Run(t, pgtest.Plain, storetest.OpenClickHouse, 1)
}
