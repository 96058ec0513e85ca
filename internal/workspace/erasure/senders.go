package erasure

import (
	"context"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/workspace/identity"
)

// Senders are the visitors of some rows, and after them their persons, with the hashes under which they would be suppressed.
// An INSERT that is given them can make Admit's check itself, in a later statement than JoinWriters.
type Senders struct {
	SiteIDs []int32
	IDs     []string
	Hashes  [][]byte
	// Visitors is how many are visitors.
	Visitors int
}

// SendersOf names each sender once.
func SendersOf[Row any](key secret.SuppressionKey, rows []Row, from func(*Row) (identity.Visitor, identity.Person)) (s Senders) {
	hasher, visitors, persons := key.Hasher(), map[identity.Visitor]bool{}, map[identity.Person]bool{}
	for i := range rows {
		visitor, person := from(&rows[i])
		if visitors[visitor] = true; person.ID != "" {
			persons[person] = true
		}
	}
	s.Visitors = len(visitors)
	all := s.Visitors + len(persons)
	s.SiteIDs, s.IDs, s.Hashes = make([]int32, 0, all), make([]string, 0, all), make([][]byte, 0, all)
	for visitor := range visitors {
		s.add(visitor.SiteID, visitor.ID, hasher.Visitor(visitor.ID))
	}
	for person := range persons {
		s.add(person.SiteID, person.ID, hasher.Person(person.ID))
	}
	return s
}

func (s *Senders) add(siteID int32, id string, hash []byte) {
	s.SiteIDs, s.IDs, s.Hashes = append(s.SiteIDs, siteID), append(s.IDs, id), append(s.Hashes, hash)
}

// Refused is the check of Admit without its lock. Whoever it names stays refused, but others may be by the time it returns.
func (s Senders) Refused(ctx context.Context, tx *db.Tx) (identity.Refused, error) {
	positions, err := tx.SuppressionMatch(ctx, s.SiteIDs, s.Hashes)
	refused := identity.Refused{Visitors: map[identity.Visitor]bool{}, Persons: map[identity.Person]bool{}}
	for _, position := range positions {
		if i := int(position) - 1; i < s.Visitors {
			refused.Visitors[identity.Visitor{SiteID: s.SiteIDs[i], ID: s.IDs[i]}] = true
		} else {
			refused.Persons[identity.Person{SiteID: s.SiteIDs[i], ID: s.IDs[i]}] = true
		}
	}
	return refused, err
}
