// Package erasure owns forgetting someone: the permanent suppression record that
// keeps their new rows out, and the deletion of their old ones from every store.
package erasure

import (
	"context"
	"io"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fair"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Holder is a store that may hold rows of a site's visitors. An app's devices are its visitors.
type Holder interface {
	Holdings(ctx context.Context, s *site.Site, visitorIDs []string) (Holdings, error)
	// Export writes the visitors' events as JSON Lines, without the visitor ids.
	Export(ctx context.Context, s *site.Site, visitorIDs []string, w io.Writer) error
	// VisitorsOf returns the visitors who carried that person id.
	VisitorsOf(ctx context.Context, s *site.Site, personID string) ([]string, error)
	// EachVisitor names every visitor who has a row in any table, perhaps more than once.
	EachVisitor(ctx context.Context, s *site.Site, fn func(visitorID string)) error
	// EachPerson names every person id for which VisitorsOf finds someone.
	EachPerson(ctx context.Context, s *site.Site, fn func(personID string)) error
	// Purge deletes the rows of at most PurgeLimit visitors whom the primary has
	// suppressed, and takes them out of the reports.
	Purge(ctx context.Context, s *site.Site, visitorIDs []string) error
}

// BatchHolder is a Holder whose Purge costs much the same for many visitors as for one, and takes any number.
// A write that was admitted before a suppression, and timed out, could still land in it.
type BatchHolder interface {
	Holder
	// ShutOutLateWrites returns once none of a site's can.
	ShutOutLateWrites(ctx context.Context, s *site.Site) error
}

// Connections is the most that visitors' own requests take from the pool.
const Connections = 2

// PurgeLimit is how many visitors one call of Purge takes.
const PurgeLimit = 200

// Holdings sums up some visitors' raw events. The times are zero if there are none.
type Holdings struct {
	Events      int64
	First, Last time.Time
}

// MirrorHolder is a Holder in another database, which has suppression records of its own.
type MirrorHolder interface {
	Holder
	Suppress(ctx context.Context, siteID int32, hashes [][]byte) error
}

// Mirror runs work on the mirror, or says why that cannot be reached.
type Mirror func(ctx context.Context, work func(context.Context, MirrorHolder) error) error

// Enqueue inserts, in tx, the job that calls Finish for an erasure.
type Enqueue func(ctx context.Context, tx pgx.Tx, erasureID int64) error

// Service erases. Hold and HoldInMirror are called before its other methods.
type Service struct {
	pool    *pgxpool.Pool
	key     secret.SuppressionKey
	enqueue Enqueue
	holders map[site.Mode]Holder
	mirror  Mirror
	// selfService has a turn for each visitor's own request that is being recorded.
	selfService *fair.Turns[int32]
}

// NewService returns the service of the primary database.
func NewService(pool *pgxpool.Pool, key secret.SuppressionKey, enqueue Enqueue) *Service {
	return &Service{
		pool: pool, key: key, enqueue: enqueue, holders: map[site.Mode]Holder{},
		selfService: &fair.Turns[int32]{Total: Connections, PerKey: 1},
	}
}

// Hold names the primary's store for the sites of one mode.
func (e *Service) Hold(mode site.Mode, holder Holder) { e.holders[mode] = holder }

// HoldInMirror names the second store of engagement sites.
func (e *Service) HoldInMirror(mirror Mirror) { e.mirror = mirror }

func (e *Service) holder(s *site.Site) (Holder, error) {
	if holder := e.holders[s.Mode]; holder != nil {
		return holder, nil
	}
	return nil, fault.Invalid("the mode of %q is %s, so nothing is kept about anyone", s.Slug, s.Mode)
}

// Kind is what an erasure was asked for by.
type Kind string

// The kinds.
const (
	SelfService Kind = "SELF_SERVICE"
	Visitor     Kind = "VISITOR"
	Person      Kind = "PERSON"
	// Suppressions is for records that came without their ids, as from a file.
	Suppressions Kind = "SUPPRESSIONS"
)

// Erasure is a request and, once it is complete, its receipt. It names nobody.
type Erasure struct {
	ID          string
	Site        string
	Kind        Kind
	RequestedAt time.Time
	CompletedAt *time.Time
	Visitors    int64
	// RowsDeleted and MirrorRowsDeleted count raw events.
	RowsDeleted, MirrorRowsDeleted int64
}

func fromRow(row db.Erasure, slug string) *Erasure {
	return &Erasure{
		ID: strconv.FormatInt(row.ID, 10), Site: slug, Kind: Kind(row.Kind), RequestedAt: row.RequestedAt, CompletedAt: row.CompletedAt,
		Visitors: row.Visitors, RowsDeleted: row.PrimaryRows, MirrorRowsDeleted: row.MirrorRows,
	}
}

// Get returns one erasure.
func (e *Service) Get(ctx context.Context, id string) (*Erasure, error) {
	number, _ := strconv.ParseInt(id, 10, 64) // no erasure has the number that a bad id gives
	row, err := db.New(e.pool).ErasureGet(ctx, number)
	if db.IsMissing(err) {
		return nil, fault.NotFound("there is no erasure %.20q", id)
	}
	return fromRow(row.Erasure, row.Site.Slug), err
}

// List returns the latest erasures of a site, or of all sites if siteID is 0.
func (e *Service) List(ctx context.Context, siteID int32, most int) ([]*Erasure, error) {
	rows, err := db.New(e.pool).ErasureList(ctx, siteID, int32(most))
	erasures := make([]*Erasure, len(rows))
	for i, row := range rows {
		erasures[i] = fromRow(row.Erasure, row.Slug)
	}
	return erasures, err
}

// Pending counts the erasures that are not complete.
func (e *Service) Pending(ctx context.Context) (int, error) {
	ids, err := db.New(e.pool).ErasureListPending(ctx)
	return len(ids), err
}
