package account

import (
	"testing"
	"time"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

func TestSigningOnLeavesNoWayToSetAPassword(t *testing.T) {
	t.Parallel()
	ctx, accounts := t.Context(), NewService(pgtest.Plain.Migrated(t).Pool, time.Now)
	user := must(accounts.InviteUser(ctx, "ed@example.com", Grant{Role: Viewer}))
	link := must(accounts.NewLink(ctx, user.ID))
	must(accounts.SignOn(ctx, Identity{Issuer: "https://id.example.com", Subject: "1", Email: "Ed@example.com"}))
	if _, err := accounts.UseLink(ctx, link.Token, "a long enough password"); fault.CodeOf(err) != fault.CodeForbidden {
		t.Errorf("their invitation: got %v", err)
	}
	if _, err := accounts.NewOwnReset(ctx, user.Email); fault.CodeOf(err) != fault.CodeNotFound {
		t.Errorf("a reset of their own: got %v", err)
	}
}
