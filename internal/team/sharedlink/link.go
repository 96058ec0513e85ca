// Package sharedlink owns the links that show one site's reports to someone with no account:
// how they are made and recognised, what their conditions let them ask, and their budget.
package sharedlink

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/workspace/access"
)

// Link is a shared link, less its secret.
type Link struct {
	ID, Name string
	// Where is empty for a link to the whole site.
	Where        []explore.Condition
	HasPassword  bool
	FrameOrigins []string
	CreatedAt    time.Time
	ExpiresAt    *time.Time
	LastUsedAt   *time.Time

	id int32
}

// LinkID implements access.Link.
func (l *Link) LinkID() int32 { return l.id }

// Of returns the link that the caller of ctx holds, or nil. The rules of a Link all take nil, which allows anything.
func Of(ctx context.Context) *Link {
	link, _ := access.From(ctx).Link.(*Link)
	return link
}

func decode(row db.SharedLink) (*Link, error) {
	link := &Link{
		ID: db.FormatID(row.ID), Name: row.Name, HasPassword: row.PasswordHash != "", FrameOrigins: row.FrameOrigins,
		CreatedAt: row.CreatedAt, ExpiresAt: row.ExpiresAt, LastUsedAt: row.LastUsedAt, id: row.ID,
	}
	if err := json.Unmarshal(row.Conditions, &link.Where); err != nil {
		return nil, fmt.Errorf("shared link %d: %w", row.ID, err)
	}
	for i := range link.Where {
		link.Where[i].Fence = true
	}
	return link, nil
}
