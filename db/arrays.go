package db

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dogear/dogear/internal/calendar"
)

// Bulk writes send each column as an array. pgx's own codec boxes and inspects every element, and grows its buffer by
// small steps, which took a tenth of an import's work in Go. These plans write the same bytes for the commonest slices.

// postgresEpoch is 2000-01-01, from which Postgres counts times and dates.
var postgresEpoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func registerArrays(types *pgtype.Map) {
	big, firstDay := binary.BigEndian, calendar.DayOf(postgresEpoch, time.UTC)
	register(types, pgtype.TextArrayOID, func(v string) int { return len(v) }, func(to []byte, v string) []byte { return append(to, v...) })
	register(types, pgtype.ByteaArrayOID, sizeOrNull, func(to, v []byte) []byte { return append(to, v...) })
	register(types, pgtype.UUIDArrayOID, always[[16]byte](16), func(to []byte, v [16]byte) []byte { return append(to, v[:]...) })
	register(types, pgtype.Int2ArrayOID, always[int16](2), func(to []byte, v int16) []byte { return big.AppendUint16(to, uint16(v)) })
	register(types, pgtype.Int4ArrayOID, always[int32](4), func(to []byte, v int32) []byte { return big.AppendUint32(to, uint32(v)) })
	register(types, pgtype.Int8ArrayOID, always[int64](8), func(to []byte, v int64) []byte { return big.AppendUint64(to, uint64(v)) })
	register(types, pgtype.DateArrayOID, always[calendar.Day](4), func(to []byte, v calendar.Day) []byte {
		return big.AppendUint32(to, uint32(v-firstDay))
	})
	register(types, pgtype.TimestamptzArrayOID, always[time.Time](8), func(to []byte, v time.Time) []byte {
		return big.AppendUint64(to, uint64(v.UnixMicro()-postgresEpoch.UnixMicro()))
	})
	register(types, pgtype.BoolArrayOID, always[bool](1), func(to []byte, v bool) []byte {
		if v {
			return append(to, 1)
		}
		return append(to, 0)
	})
}

// null is the size that stands for NULL.
const null = -1

func sizeOrNull(v []byte) int {
	if v == nil {
		return null
	}
	return len(v)
}

func always[Element any](size int) func(Element) int { return func(Element) int { return size } }

func register[Element any](types *pgtype.Map, oid uint32, size func(Element) int, put func([]byte, Element) []byte) {
	usual, _ := types.TypeForOID(oid)
	codec := &sliceCodec[Element]{usual.Codec.(*pgtype.ArrayCodec), size, put}
	types.RegisterType(&pgtype.Type{Name: usual.Name, OID: oid, Codec: codec})
}

// sliceCodec writes a []Element, and leaves all else to pgx.
type sliceCodec[Element any] struct {
	*pgtype.ArrayCodec
	size func(Element) int
	put  func([]byte, Element) []byte
}

func (c *sliceCodec[Element]) PlanEncode(types *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	if _, isSlice := value.([]Element); isSlice && format == pgtype.BinaryFormatCode {
		return c
	}
	return c.ArrayCodec.PlanEncode(types, oid, format, value)
}

// Encode is never given a nil slice, which pgx sends as NULL.
func (c *sliceCodec[Element]) Encode(value any, to []byte) ([]byte, error) {
	const headerBytes, sizeBytes = 20, 4
	elements := value.([]Element)
	needed, hasNull := headerBytes, uint32(0)
	for _, element := range elements {
		size := c.size(element)
		if needed += sizeBytes + max(size, 0); size == null {
			hasNull = 1
		}
	}
	if cap(to)-len(to) < needed {
		// A statement's arguments share the buffer, so others are likely to follow.
		to = slices.Grow(to, needed+len(to))
	}
	// The dimensions, whether any is NULL, the elements' type, the length and the first index.
	for _, field := range [...]uint32{1, hasNull, c.ElementType.OID, uint32(len(elements)), 1} {
		to = binary.BigEndian.AppendUint32(to, field)
	}
	for _, element := range elements {
		to = c.put(binary.BigEndian.AppendUint32(to, uint32(c.size(element))), element)
	}
	return to, nil
}
