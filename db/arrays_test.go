package db

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dogear/dogear/internal/calendar"
)

func TestArraysAreWrittenAsPgxWritesThem(t *testing.T) {
	ours := pgtype.NewMap()
	registerArrays(ours)
	kolkata := time.FixedZone("", 19800)
	for oid, arrays := range map[uint32][]any{
		pgtype.TextArrayOID:        {[]string{"", "é", "a,\"b\""}, []string{}, []string(nil), []*string{nil, new("a")}},
		pgtype.ByteaArrayOID:       {[][]byte{{0, 1}, {}}, [][]byte{nil, {2}}},
		pgtype.UUIDArrayOID:        {[][16]byte{{1, 15: 255}, {}}},
		pgtype.Int2ArrayOID:        {[]int16{math.MinInt16, -1, math.MaxInt16}},
		pgtype.Int4ArrayOID:        {[]int32{math.MinInt32, -1, math.MaxInt32}, []int64{1}},
		pgtype.Int8ArrayOID:        {[]int64{math.MinInt64, -1, math.MaxInt64}},
		pgtype.BoolArrayOID:        {[]bool{true, false}},
		pgtype.DateArrayOID:        {[]calendar.Day{0, 10957, 20818}},
		pgtype.TimestamptzArrayOID: {[]time.Time{{}, time.Unix(-1, 999), time.Date(9999, 1, 1, 2, 3, 4, 5678, kolkata)}},
	} {
		for _, array := range arrays {
			want, err := pgtype.NewMap().Encode(oid, pgtype.BinaryFormatCode, array, []byte("before"))
			if err != nil {
				t.Fatal(err)
			}
			got, err := ours.Encode(oid, pgtype.BinaryFormatCode, array, []byte("before"))
			if err != nil || !bytes.Equal(got, want) || (got == nil) != (want == nil) {
				t.Errorf("%#v is written as %x, %v; want %x", array, got, err, want)
			}
		}
	}
}

func TestAnArrayCostsNoAllocationForEachElement(t *testing.T) {
	types, texts := pgtype.NewMap(), make([]string, 1000)
	registerArrays(types)
	for i := range texts {
		texts[i] = "text"
	}
	if got := testing.AllocsPerRun(10, func() { _, _ = types.Encode(pgtype.TextArrayOID, pgtype.BinaryFormatCode, texts, nil) }); got > 5 {
		t.Errorf("1,000 texts take %v allocations", got)
	}
}
