package history

import (
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/fault"
)

// ga4Unknown watches the columns of a table that Dogear does not know. Their names cannot tell a figure or a
// note from a dimension, but the rows can: only a dimension gives two of them the same day and known values.
type ga4Unknown struct {
	keys, columns []Column
	// first has the unknown cells of the first row under each key.
	first memo[string, []string]
}

// watchUnknown takes the columns that are read: keys tell rows apart, and figures do not.
func watchUnknown(h Header, keys, figures []Column) *ga4Unknown {
	u := &ga4Unknown{keys: keys}
	for c := range Column(len(h)) {
		if !slices.Contains(keys, c) && !slices.Contains(figures, c) {
			u.columns = append(u.columns, c)
		}
	}
	return u
}

// check fails the import once a row shows that one user or session can be in several.
func (u *ga4Unknown) check(r *Row) error {
	if len(u.columns) == 0 {
		return nil
	}
	key, cells := strings.Join(r.texts(u.keys), "\n"), r.texts(u.columns)
	first := u.first.get(key, len(r.reader.line)+8*len(cells), func() []string { return cells })
	divider := NoColumn
	for i, c := range u.columns {
		if cells[i] == first[i] {
			continue
		}
		// Figures differ between such rows too, so a text is the likelier cause.
		if _, notNumber := r.Number(c); divider == NoColumn || notNumber != nil {
			divider = c
		}
	}
	if divider == NoColumn {
		return nil
	}
	return fatal{fault.Invalid("%s, line %d: the column %q divides a day's rows, so their users and sessions do not add up. "+
		"It is no dimension that Dogear knows: export the table without it", r.reader.file.Name, r.reader.number, r.header[divider])}
}
