package account

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/dogear/dogear/db"
)

// How many wrong passwords are let through in one throttleWindow, over all nodes. The
// limit for an email is the highest, so that one client cannot lock its user out.
const (
	attemptsByClientOnEmail = 10
	attemptsByClient        = 50
	attemptsOnEmail         = 100
	throttleWindow          = 15 * time.Minute
)

// Throttled is the answer to a password that was not checked, since too many were wrong.
type Throttled struct {
	Wait time.Duration
	// of is what there were too many of, if not wrong passwords.
	of string
}

func (t *Throttled) Error() string {
	return fmt.Sprintf("too many %s: try again in %.0f min", cmp.Or(t.of, "wrong passwords"), math.Ceil(t.Wait.Minutes()))
}

type counter struct {
	name  []byte
	limit int32
}

// countersOf lists an attempt's counters in the order in which they are tried, so
// that a client who is refused adds nothing to the email's.
func countersOf(email string, client netip.Addr) []counter {
	if client.Is6() { // one host commonly has a whole /64
		client = netip.PrefixFrom(client, 64).Masked().Addr()
	}
	// Three bytes tell clients apart well enough, and are too few to give an address back.
	sum := sha256.Sum256(client.AsSlice())
	return []counter{
		{sum[:3], attemptsByClient},
		{slices.Concat(emailCounter(email), sum[:3]), attemptsByClientOnEmail},
		{emailCounter(email), attemptsOnEmail},
	}
}

// emailCounter is the name of an email's counter, and the start of its counter for each client.
func emailCounter(email string) []byte {
	sum := sha256.Sum256([]byte(email))
	return sum[:16]
}

// countAttempt counts before the password is checked, so that attempts made at once cannot pass a limit.
func (s *Service) countAttempt(ctx context.Context, counters []counter) error {
	now := s.now()
	for _, c := range counters {
		_, err := s.queries.PasswordAttemptCount(ctx, db.PasswordAttemptCountParams{
			Counter: c.name, MaxAttempts: c.limit, Now: now, ResetsAt: now.Add(throttleWindow),
		})
		if db.IsMissing(err) {
			resetsAt, err := s.queries.PasswordAttemptResetTime(ctx, c.name)
			if err != nil && !db.IsMissing(err) {
				return err
			}
			return &Throttled{Wait: max(resetsAt.Sub(now), time.Second)}
		} else if err != nil {
			return err
		}
	}
	return nil
}

// refundAttempt takes back the count of an attempt that was right. It clears
// nothing, or signing in to one's own account would buy guesses at another's.
func (s *Service) refundAttempt(ctx context.Context, counters []counter) error {
	for _, c := range counters {
		if err := s.queries.PasswordAttemptRefund(ctx, c.name); err != nil {
			return err
		}
	}
	return nil
}
