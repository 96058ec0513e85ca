package account_test

import (
	"testing"
	"time"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/workspace/account"
)

func TestSigningOnLeavesNoWayToSetAPassword(t *testing.T) {
	t.Parallel()
	ctx, accounts := t.Context(), account.NewService(pgtest.Plain.Migrated(t).Pool, time.Now)
	user, err := accounts.InviteUser(ctx, "ed@example.com", account.Grant{Role: account.Viewer})
	must(t, err)
	link, err := accounts.NewLink(ctx, user.ID)
	must(t, err)
	_, err = accounts.SignOn(ctx, account.Identity{Issuer: "https://id.example.com", Subject: "1", Email: "Ed@example.com"})
	must(t, err)
	if _, err := accounts.UseLink(ctx, link.Token, "a long enough password"); fault.CodeOf(err) != fault.CodeForbidden {
		t.Errorf("their invitation: got %v", err)
	}
	if _, err := accounts.NewOwnReset(ctx, user.Email); fault.CodeOf(err) != fault.CodeNotFound {
		t.Errorf("a reset of their own: got %v", err)
	}
}
