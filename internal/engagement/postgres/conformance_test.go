package postgres_test

import (
	"testing"

	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

func TestConformance(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) { storetest.Run(t, server, storetest.OpenPostgres, 5) })
}
