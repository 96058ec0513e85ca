// Package saved owns the questions that a team has named, to ask again: segments and funnels.
package saved

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/fault"
)

// The limits on each kind. Together they bound a site's list, which is read whole.
const (
	MaxPerSite    = 100
	MaxNameLength = 100
	// MaxBytes is for one question, as JSON.
	MaxBytes = 16 << 10
)

// Header is what every kind has. The rest of a question is stored as JSON.
type Header struct {
	ID   string `json:"-"`
	Name string `json:"-"`
}

func (h *Header) header() *Header { return h }

// kind describes a type of question.
type kind struct {
	// name is stored, and shown in errors.
	name string
	// mutation makes one, and field is its input that can grow past MaxBytes.
	mutation, field string
}

// question is a pointer to a Segment or a Funnel.
type question[T any] interface {
	*T
	header() *Header
	kind() kind
	check() error
}

// CleanName checks the name of something that a team saves.
func CleanName(name string) (string, error) {
	name = strings.TrimSpace(name)
	if name == "" || utf8.RuneCountInString(name) > MaxNameLength || scrub.Printable(name) != name {
		return "", fault.Invalid("name: must be 1 to %d characters, on one line", MaxNameLength)
	}
	return name, nil
}

// encode checks a question, and returns it as it is stored.
func encode[T any, Q question[T]](q Q) (name string, definition []byte, err error) {
	if name, err = CleanName(q.header().Name); err != nil {
		return "", nil, err
	}
	if err := q.check(); err != nil {
		return "", nil, err
	}
	if definition, err = json.Marshal(q); len(definition) > MaxBytes {
		err = fault.Invalid("%s: over the limit of %d KiB for a %s: use fewer or shorter values", q.kind().field, MaxBytes>>10, q.kind().name)
	}
	return name, definition, err
}

func decode[T any, Q question[T]](row db.SavedQuestion, err error) (Q, error) {
	if err != nil {
		return nil, err
	}
	q := Q(new(T))
	*q.header() = Header{db.FormatID(row.ID), row.Name}
	if err := json.Unmarshal(row.Definition, q); err != nil {
		return nil, fmt.Errorf("%s %d: %w", row.Kind, row.ID, err)
	}
	return q, nil
}
