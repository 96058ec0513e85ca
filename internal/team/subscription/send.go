package subscription

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/mail"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/team/message"
	"github.com/dogear/dogear/internal/webhook"
	"github.com/dogear/dogear/internal/workspace/site"
)

const (
	// A failed message waits firstWait, and then twice as long each time, up to longestWait.
	firstWait, longestWait = 10 * time.Second, 15 * time.Minute
	// runLength is when a run leaves the rest to the next, which starts again with what is new.
	runLength       = time.Minute
	maxProblemBytes = 300
)

var (
	errNoMail    = errors.New("there is no mail server: set DOGEAR_SMTP_URL")
	errUnwritten = errors.New("the brief could not be written: see the server's log")
)

// SendMail tries each mail that is due.
func (s *Service) SendMail(ctx context.Context) error { return s.sendDue(ctx, true) }

// SendWebhooks tries each other message that is due.
func (s *Service) SendWebhooks(ctx context.Context) error { return s.sendDue(ctx, false) }

// sending is one run. It writes each brief once.
type sending struct {
	*Service
	briefs map[briefKey]func() (*brief.Brief, error)
}

type briefKey struct {
	subject
	day calendar.Day
}

// sendDue fails only for a fault of Dogear's own. A receiver's is noted beside its subscription.
func (s *Service) sendDue(ctx context.Context, byMail bool) error {
	start := s.Now()
	due, err := db.New(s.Pool).OutboxListDue(ctx, start, byMail)
	if err != nil || len(due) == 0 {
		return err
	}
	sites, err := s.sitesByID(ctx)
	run := sending{s, map[briefKey]func() (*brief.Brief, error){}}
	for _, row := range due {
		if of := sites[row.Subscription.SiteID]; of != nil && ctx.Err() == nil && s.Now().Sub(start) < runLength {
			err = errors.Join(err, run.try(ctx, of, row.Subscription, row.Outbox))
		}
	}
	return err
}

func (s sending) try(ctx context.Context, of *site.Site, to db.Subscription, item db.Outbox) (err error) {
	// The message is written before the lock is taken, since that may wait for a turn.
	letter, problem := s.write(ctx, of, to, item)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if problem != nil && fault.CodeOf(problem) == "" {
		problem, err = errUnwritten, problem
	}
	// A shutdown that fell between the receiver's answer and the commit would repeat the message.
	uncut := context.WithoutCancel(ctx)
	return errors.Join(err, db.Write(uncut, s.Pool, func(tx *db.Tx) error {
		if claimed, err := claim(uncut, tx, item); err != nil || !claimed {
			return err
		}
		if problem == nil {
			problem = s.deliver(ctx, to, messageID(to, item), letter)
		}
		return s.noteTry(uncut, tx, item, problem)
	}))
}

// claim reports whether this node is the one to try a message. The second statement sees what the lock's last holder did.
func claim(ctx context.Context, tx *db.Tx, item db.Outbox) (bool, error) {
	if err := tx.OutboxBoundLock(ctx); err != nil {
		return false, err
	}
	if _, err := tx.SubscriptionLock(ctx, item.SubscriptionID); db.IsMissing(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return tx.OutboxIsUntouched(ctx, item.ID, item.Attempts)
}

func (s sending) noteTry(ctx context.Context, tx *db.Tx, item db.Outbox, problem error) (err error) {
	now := s.Now()
	isFinal := errors.Is(problem, mail.ErrRefused) || errors.Is(problem, webhook.ErrRefused) || fault.CodeOf(problem) == fault.CodeInvalid
	if problem == nil || isFinal || !now.Before(item.GiveUpAt) {
		err = tx.OutboxDelete(ctx, item.ID)
	} else {
		err = tx.OutboxPutOff(ctx, now.Add(min(firstWait<<min(item.Attempts, 10), longestWait)), item.ID)
	}
	if err != nil {
		return err
	}
	var text *string
	if problem != nil {
		text = new(scrub.Printable(strings.ToValidUTF8(fmt.Sprintf("%.*s", maxProblemBytes, problem.Error()), "")))
	}
	return tx.SubscriptionNoteTry(ctx, now, text, item.SubscriptionID)
}

// messageID is the same for each try of a period or an incident, even after a restore. Each test has its own.
func messageID(to db.Subscription, item db.Outbox) string {
	mac := hmac.New(sha256.New, to.Key)
	if mac.Write([]byte(item.Occasion)); item.Occasion == testOccasion {
		mac.Write([]byte(item.GiveUpAt.String()))
	}
	return fmt.Sprintf("msg_%.16x", mac.Sum(nil))
}

// letter is a message with what it is about. Its JSON is the body of a webhook.
type letter struct {
	Type    string `json:"type"`
	Test    bool   `json:"test"`
	Site    string `json:"site"`
	Segment string `json:"segment,omitempty"`
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
	message.Message
}

func (s sending) write(ctx context.Context, of *site.Site, to db.Subscription, item db.Outbox) (*letter, error) {
	var c content
	if err := json.Unmarshal(item.Content, &c); err != nil {
		return nil, err
	}
	watch, err := s.watch(ctx, of, to)
	if err != nil {
		return nil, err
	}
	kind := kinds[Kind(to.Kind)]
	l := &letter{Type: kind.event, Test: c.Test, Site: of.Slug}
	if watch.Segment != nil {
		l.Segment = watch.Segment.Name
	}
	if kind.period == "" {
		l.Message = *cmp.Or(c.Alert, watch.Test())
		return l, nil
	}
	if c.Test {
		c.Day = kind.period.Before(calendar.DayOf(s.Now(), of.Zone)).From
	}
	written, err := once(s.briefs, briefKey{subjectOf(to), c.Day}, func() (*brief.Brief, error) {
		return s.Briefs.Write(ctx, brief.Request{Site: of, Segment: watch.Segment, Period: kind.period, Day: c.Day})
	})
	if err != nil {
		return nil, err
	}
	if l.From, l.To, l.Message = written.From.String(), written.To.String(), *written.Message; c.Test {
		l.Subject = "Test: " + l.Subject
	}
	return l, nil
}

func (s sending) deliver(ctx context.Context, to db.Subscription, id string, l *letter) error {
	if Channel(to.Channel) == Email {
		if s.Mail == nil {
			return errNoMail
		}
		composed, err := l.Mail(s.unsubscribeURL(to))
		if err != nil {
			return err
		}
		composed.To, composed.Key = to.Target, id
		return s.Mail.Send(ctx, composed)
	}
	encode := l.Slack
	if Channel(to.Channel) == Webhook {
		encode = func() ([]byte, error) { return json.Marshal(l) }
	}
	body, err := encode()
	if err != nil {
		return err
	}
	return s.Webhooks.Send(ctx, webhook.Message{URL: to.Target, ID: id, Key: to.Key, Body: body})
}
