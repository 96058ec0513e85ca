package wire

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"time"

	"github.com/dogear/dogear/internal/calendar"
)

// Rows are values in the format RowBinary, each after the other.
type Rows []byte

// Uint adds a whole number of that many bytes. A signed one is added as its bits.
func (r *Rows) Uint(bytes int, number uint64) {
	*r = binary.LittleEndian.AppendUint64(*r, number)[:len(*r)+bytes]
}

// Bool adds one.
func (r *Rows) Bool(holds bool) {
	if *r = append(*r, 0); holds {
		(*r)[len(*r)-1] = 1
	}
}

// Len starts an array.
func (r *Rows) Len(length int) { *r = binary.AppendUvarint(*r, uint64(length)) }

// String adds text.
func (r *Rows) String(text string) {
	r.Len(len(text))
	*r = append(*r, text...)
}

// Reader reads values in the format RowBinary. After a failure it gives zeros, and ReadAll gives the error.
type Reader struct {
	from *bufio.Reader
	err  error
}

// maxLength is beyond any text or array that Dogear stores or asks for.
const maxLength = 1 << 20

// ReadAll calls row for as long as from has more. A row that was cut short is given too, and then is an error.
func ReadAll(from io.Reader, row func(*Reader) error) error {
	r := &Reader{from: bufio.NewReaderSize(from, 32<<10)}
	for {
		if _, err := r.from.Peek(1); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := row(r); r.err != nil || err != nil {
			return cmp.Or(r.err, err)
		}
	}
}

// Err returns the failure, if there was one. A row function that acts on its row at once checks it first.
func (r *Reader) Err() error { return r.err }

// Bytes reads a FixedString, which is valid until the next read.
func (r *Reader) Bytes(length int) []byte {
	if bytes, err := r.from.Peek(length); err == nil {
		_, _ = r.from.Discard(length)
		return bytes
	}
	bytes := make([]byte, length)
	_, err := io.ReadFull(r.from, bytes)
	r.err = cmp.Or(r.err, err)
	return bytes
}

// Uint reads a whole number of that many bytes.
func (r *Reader) Uint(bytes int) uint64 {
	var number [8]byte
	copy(number[:], r.Bytes(bytes))
	return binary.LittleEndian.Uint64(number[:])
}

// Int reads one of eight bytes, as every count and sum is.
func (r *Reader) Int() int64 { return int64(r.Uint(8)) }

// Float reads a Float64.
func (r *Reader) Float() float64 { return math.Float64frombits(r.Uint(8)) }

// Bool reads a Bool or a UInt8.
func (r *Reader) Bool() bool { return r.Uint(1) != 0 }

// Day reads a Date.
func (r *Reader) Day() calendar.Day { return calendar.Day(r.Uint(2)) }

// Time reads a DateTime64 of milliseconds.
func (r *Reader) Time() time.Time { return time.UnixMilli(r.Int()).UTC() }

// Len reads the start of an array.
func (r *Reader) Len() int {
	length, err := binary.ReadUvarint(r.from)
	if length > maxLength {
		err = errors.New("a value is too long to be one of Dogear's")
	}
	if r.err = cmp.Or(r.err, err); r.err != nil {
		return 0
	}
	return int(length)
}

// Text reads a String.
func (r *Reader) Text() string { return string(r.Bytes(r.Len())) }

// List reads an array, whose values one reads.
func List[Value any](r *Reader, one func() Value) []Value {
	values := make([]Value, r.Len())
	for i := range values {
		values[i] = one()
	}
	return values
}
