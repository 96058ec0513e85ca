package subscription

import (
	"context"
	"encoding/hex"

	"github.com/dogear/dogear/db"
)

// UnsubscribeRoute is followed by a subscription's token.
const UnsubscribeRoute = "/unsubscribe/"

// Recipient is what someone who holds a mail may know of its subscription.
type Recipient struct {
	Address string
	// What is such as "the weekly brief for blog".
	What  string
	Ended bool

	id int32
}

func (s *Service) unsubscribeURL(row db.Subscription) string {
	return s.Briefs.PublicURL.String() + UnsubscribeRoute + hex.EncodeToString(row.Key)
}

// Recipient finds the subscription of a token.
func (s *Service) Recipient(ctx context.Context, token string) (*Recipient, error) {
	key, _ := hex.DecodeString(token) // what is left of a wrong one matches none
	found, err := db.New(s.Pool).SubscriptionGetByKey(ctx, key)
	if db.IsMissing(err) {
		return nil, errNotFound
	} else if err != nil {
		return nil, err
	}
	row := found.Subscription
	return &Recipient{row.Target, kinds[Kind(row.Kind)].words + " for " + found.Slug, row.UnsubscribedAt != nil, row.ID}, nil
}

// Unsubscribe ends the subscription of a token. It stays listed, so that editors see why nothing is sent.
func (s *Service) Unsubscribe(ctx context.Context, token string) (*Recipient, error) {
	recipient, err := s.Recipient(ctx, token)
	if err != nil || recipient.Ended {
		return recipient, err
	}
	recipient.Ended = true
	return recipient, db.Write(ctx, s.Pool, func(tx *db.Tx) error {
		if err := tx.SubscriptionEnd(ctx, s.Now(), recipient.id); err != nil {
			return err
		}
		return tx.OutboxDeleteBySubscription(ctx, recipient.id)
	})
}
