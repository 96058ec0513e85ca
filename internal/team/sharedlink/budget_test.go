package sharedlink

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/fault"
)

func TestALinkGetsAQuarterOfTheTime(t *testing.T) {
	t.Parallel()
	for each, want := range map[time.Duration]int{0: 600, time.Second: 20, time.Minute: 1} {
		now := time.Unix(0, 0)
		budget := NewBudget(func() time.Time { return now })
		ask := func(link int32) error {
			done, err := budget.Admit(t.Context(), link)
			if err == nil {
				now = now.Add(each)
				done()
			}
			return err
		}
		answered, err := 0, ask(1)
		for ; err == nil && answered <= want; err = ask(1) {
			answered++
		}
		spent, isSpent := errors.AsType[*Spent](err)
		if answered != want || !isSpent {
			t.Fatalf("%d requests of %s were answered, want %d; then %v", answered, each, want, err)
		}
		if now = now.Add(spent.Wait); ask(1) != nil || ask(2) != nil {
			t.Error("it is refused after its wait, or another link is")
		}
	}
}

func TestLinksTakeFewTurns(t *testing.T) {
	t.Parallel()
	budget := NewBudget(time.Now)
	for _, c := range []struct {
		link int32
		want error
	}{{1, nil}, {1, fault.ErrBusy}, {2, nil}, {3, fault.ErrBusy}} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := budget.Admit(ctx, c.link); !errors.Is(err, c.want) {
			t.Errorf("link %d: got %v, want %v", c.link, err, c.want)
		}
		cancel()
	}
}
