package account

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/workspace/site"
)

const password = "a password of some length"

var client = netip.MustParseAddr("192.0.2.1")

type fixture struct {
	*Service
	database *pgtest.Database
	clock    time.Time
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{database: pgtest.Plain.Migrated(t), clock: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
	f.Service = NewService(f.database.Pool, func() time.Time { return f.clock })
	return f
}

// must panics, which fails the test with the line that called it.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }

// atOnce runs fn n times together, and returns how many succeeded.
func atOnce(n int, fn func(i int) error) int {
	errs := make([]error, n)
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() { errs[i] = fn(i) })
	}
	all.Wait()
	return len(slices.DeleteFunc(errs, func(err error) bool { return err != nil }))
}

func TestPasswordHash(t *testing.T) {
	hash := must(HashPassword(t.Context(), "password", "caf\u00e9 au lait"))
	if !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Errorf("got %s", hash)
	}
	for attempt, want := range map[string]bool{"caf\u00e9 au lait": true, "cafe\u0301 au lait": true, "cafe au lait": false, "": false} {
		if got := must(passwordMatches(t.Context(), hash, attempt)); got != want {
			t.Errorf("%q: got %v", attempt, got)
		}
	}
	if must(passwordMatches(t.Context(), "", "")) {
		t.Error("the hash of no user matched")
	}
	if failure(passwordMatches(t.Context(), "$argon2id$v=19$m=8,t=0,p=1$AA$AA", "")) == nil {
		t.Error("a damaged hash was read")
	}
}

func TestBadInput(t *testing.T) {
	f, ctx, viewer := newFixture(t), t.Context(), Grant{Role: Viewer}
	must(f.CreateUser(ctx, "taken@example.com", password, viewer))
	for want, errs := range map[string][]error{
		"email: must be": {
			failure(f.CreateUser(ctx, "nobody", password, viewer)),
			failure(f.CreateUser(ctx, "Name <a@example.com>", password, viewer)),
			failure(f.CreateUser(ctx, "a\x00@example.com", password, viewer)),
			failure(f.CreateUser(ctx, strings.Repeat("a", 250)+"@example.com", password, viewer)),
		},
		"email: there is already": {failure(f.CreateUser(ctx, "TAKEN@example.com", password, viewer))},
		"password: must be": {
			failure(f.CreateUser(ctx, "a@example.com", "ééééééééé", viewer)),
			failure(f.CreateUser(ctx, "a@example.com", strings.Repeat("a", 257), viewer)),
			failure(f.UpdateUser(ctx, "1", UserChange{Password: new("")})),
		},
		"sites: an admin has every site": {failure(f.CreateToken(ctx, "a", Grant{Admin, []string{"blog"}}))},
		`there is no site "blog"`:        {failure(f.CreateToken(ctx, "a", Grant{Viewer, []string{"blog"}}))},
		"name: must be":                  {failure(f.CreateToken(ctx, " ", viewer)), failure(f.CreateToken(ctx, "a\x00b", viewer))},
		"there is no user":               {f.DeleteUser(ctx, "99999999999"), failure(f.UserID(ctx, "a@example.com"))},
		"there is no API token":          {f.RevokeToken(ctx, "x")},
	} {
		for i, err := range errs {
			if fault.CodeOf(err) == "" || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("case %d: got %v, want the fault %q", i, err, want)
			}
		}
	}
	if err := failure(f.SignIn(ctx, "a\x00b", "", netip.Addr{})); !errors.Is(err, ErrWrongPassword) {
		t.Errorf("sign in with a malformed email: %v", err)
	}
}

func TestOneAdminAlwaysRemains(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	link := must(f.OfferFirstAdmin(ctx))
	email := func(i int) string { return fmt.Sprintf("admin%d@example.com", i) }
	if made := atOnce(4, func(i int) error { return failure(f.CreateFirstAdmin(ctx, link, email(i), password)) }); made != 1 {
		t.Fatalf("one link made %d admins", made)
	}
	if again := must(f.OfferFirstAdmin(ctx)); again != "" {
		t.Error("a link was offered although there is an admin")
	}
	for i := 4; i < 9; i++ {
		must(f.CreateUser(ctx, email(i), password, Grant{Role: Admin}))
	}
	admins := must(f.Users(ctx))
	removed := atOnce(len(admins), func(i int) error {
		if i%2 == 0 {
			return f.DeleteUser(ctx, admins[i].ID)
		}
		return failure(f.UpdateUser(ctx, admins[i].ID, UserChange{Role: new(Viewer)}))
	})
	if removed != 5 || must(f.NeedsFirstAdmin(ctx)) {
		t.Errorf("%d of 6 admins were removed", removed)
	}
}

func TestGrantsDoNotPassToALaterSiteOfTheSameSlug(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	sites := site.NewRegistry(f.database.Pool)
	first := must(sites.Create(ctx, "blog", site.Engagement, site.DefaultSettings()))
	secret := must(f.CreateToken(ctx, "reports", Grant{Viewer, []string{"blog", "blog"}})).Secret
	if !must(f.Bearer(ctx, secret)).CanRead(first.ID) {
		t.Error("the token cannot read its site")
	}
	if err := sites.Delete(ctx, "blog"); err != nil {
		t.Fatal(err)
	}
	second := must(sites.Create(ctx, "blog", site.Engagement, site.DefaultSettings()))
	listed := must(f.Tokens(ctx))[0]
	if must(f.Bearer(ctx, secret)).CanRead(second.ID) || len(listed.Sites) > 0 || !listed.LastUsedAt.Equal(f.clock) {
		t.Errorf("got %+v", listed)
	}
}

func TestAPasswordCheckedBeforeAResetSignsNobodyIn(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	user := must(f.CreateUser(ctx, "a@example.com", password, Grant{Role: Viewer}))
	checked := must(f.checkPassword(ctx, user.Email, password, client))
	must(f.UpdateUser(ctx, user.ID, UserChange{Password: new("another password")}))
	if err := failure(f.startSignIn(ctx, db.New(f.database.Pool), checked)); !errors.Is(err, ErrWrongPassword) {
		t.Errorf("got %v", err)
	}
}

func TestWhatRunsOut(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	link := must(f.OfferFirstAdmin(ctx))
	must(f.CreateUser(ctx, "a@example.com", password, Grant{Role: Viewer}))
	signIn := must(f.SignIn(ctx, "a@example.com", password, client))
	expire := func() int {
		if err := f.Expire(ctx); err != nil {
			t.Fatal(err)
		}
		return f.database.Count(t, `SELECT (SELECT count(*) FROM sign_ins) + (SELECT count(*) FROM first_admin_links) + (SELECT count(*) FROM password_attempts)`)
	}

	f.clock = f.clock.Add(SignInLifetime - time.Second)
	if err := failure(f.CreateFirstAdmin(ctx, link, "b@example.com", password)); !errors.Is(err, errLinkClosed) {
		t.Errorf("an old link: %v", err)
	}
	if rows := expire(); rows != 1 || must(f.SignedIn(ctx, signIn)).User.Email != "a@example.com" {
		t.Errorf("%d rows are left, want the sign-in alone", rows)
	}
	f.clock = f.clock.Add(time.Second)
	if err := failure(f.SignedIn(ctx, signIn)); !errors.Is(err, ErrAnonymous) || expire() != 0 {
		t.Errorf("an old sign-in: %v", err)
	}
}

func TestThrottle(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	user := must(f.CreateUser(ctx, "a@example.com", password, Grant{Role: Viewer}))
	address := func(format string, i int) netip.Addr { return netip.MustParseAddr(fmt.Sprintf(format, i)) }
	for _, c := range []struct {
		name    string
		attempt func(i int) []counter
		want    int
	}{
		{"one /64 on one email", func(i int) []counter { return countersOf("b@example.com", address("2001:db8::%d", i)) }, attemptsByClientOnEmail},
		{"one client on many emails", func(i int) []counter { return countersOf(fmt.Sprint(i), address("198.51.100.%d", 1)) }, attemptsByClient},
		{"many clients on one email", func(i int) []counter { return countersOf(user.Email, address("203.0.113.%d", i)) }, attemptsOnEmail},
	} {
		if got := atOnce(120, func(i int) error { return f.countAttempt(ctx, c.attempt(i)) }); got != c.want {
			t.Errorf("%s: %d attempts were let through, want %d", c.name, got, c.want)
		}
	}
	if err := f.countAttempt(ctx, countersOf("b@example.com", client)); err != nil {
		t.Errorf("one client locked an email for all: %v", err)
	}

	f.clock = f.clock.Add(5 * time.Minute)
	if throttled, _ := errors.AsType[*Throttled](failure(f.SignIn(ctx, user.Email, password, client))); throttled == nil || throttled.Wait != 10*time.Minute {
		t.Errorf("got %v, want a wait of 10 minutes", throttled)
	}
	must(f.UpdateUser(ctx, user.ID, UserChange{Password: new(password)}))
	// Right passwords are not counted.
	for range attemptsByClientOnEmail + 1 {
		must(f.SignIn(ctx, user.Email, password, client))
	}
	f.clock = f.clock.Add(10 * time.Minute)
	if err := f.countAttempt(ctx, countersOf("b@example.com", address("2001:db8::%d", 1))); err != nil {
		t.Errorf("after the window: %v", err)
	}
}
