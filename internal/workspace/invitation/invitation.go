// Package invitation owns how a link reaches the user whom it lets in: by mail where there is mail, and otherwise through an admin.
package invitation

import (
	"context"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"time"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/mail"
	"github.com/dogear/dogear/internal/workspace/account"
)

// maxOwnResets is how many mails one node sends at once for those who ask for their own.
const maxOwnResets = 4

// Service invites users and resets their passwords. It does not ask who is calling.
type Service struct {
	accounts  *account.Service
	publicURL *url.URL
	mail      *mail.Sender
	logger    *slog.Logger
	sending   chan struct{}
}

// NewService takes a nil sender where there is no mail.
func NewService(accounts *account.Service, publicURL *url.URL, sender *mail.Sender, logger *slog.Logger) *Service {
	return &Service{accounts, publicURL, sender, logger, make(chan struct{}, maxOwnResets)}
}

// SendsMail reports whether there is a mail server.
func (s *Service) SendsMail() bool { return s.mail != nil }

// Invitation is what became of one, or of a reset.
type Invitation struct {
	User *account.User
	// URL is nil if it was mailed.
	URL *string
	// ExpiresAt is nil where passwords are off: URL is then only that of the dashboard.
	ExpiresAt *time.Time
	// MailProblem says why a mail server did not take it.
	MailProblem *string
}

// URLOf returns the address of a link. A browser sends no fragment, so the token reaches no log.
func URLOf(publicURL *url.URL, link *account.Link) string {
	return publicURL.String() + "/#enter=" + link.Token
}

// Invite adds a user who has no password, and tells them how to get in.
func (s *Service) Invite(ctx context.Context, email string, grant account.Grant) (*Invitation, error) {
	user, err := s.accounts.InviteUser(ctx, email, grant)
	if err != nil {
		return nil, err
	}
	if !s.accounts.PasswordsOff {
		return s.Reset(ctx, user.ID)
	}
	address := s.publicURL.String() + "/"
	return s.deliver(ctx, &Invitation{User: user, URL: &address}, mail.Message{
		To: user.Email, Subject: s.invited(), Text: s.invited() + ".\n\nSign in with single sign-on, as " + user.Email + ":\n\n" + address + "\n",
	}), nil
}

// Reset gives a user a link to choose a password. Their old one works until they do.
func (s *Service) Reset(ctx context.Context, userID string) (*Invitation, error) {
	link, err := s.accounts.NewLink(ctx, userID)
	if err != nil {
		return nil, err
	}
	return s.deliver(ctx, &Invitation{User: link.User, URL: new(URLOf(s.publicURL, link)), ExpiresAt: &link.ExpiresAt}, s.message(link)), nil
}

func (s *Service) deliver(ctx context.Context, made *Invitation, message mail.Message) *Invitation {
	if s.mail == nil {
		return made
	}
	if err := s.mail.Send(ctx, message); err != nil {
		made.MailProblem = new(err.Error())
	} else {
		made.URL = nil
	}
	return made
}

// Forgot mails a reset to whoever has that address. Neither its answer nor its time tells whether anyone does.
func (s *Service) Forgot(ctx context.Context, email string, client netip.Addr) error {
	if s.mail == nil {
		return fault.Forbidden("this installation sends no mail: ask an admin for a link")
	}
	if err := s.accounts.AllowOwnReset(ctx, email, client); err != nil {
		return err
	}
	select {
	case s.sending <- struct{}{}:
	default:
		return fault.ErrBusy
	}
	go func() {
		defer func() { <-s.sending }()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*mail.Timeout)
		defer cancel()
		link, err := s.accounts.NewOwnReset(ctx, email)
		if err == nil {
			err = s.mail.Send(ctx, s.message(link))
		}
		if err != nil && fault.CodeOf(err) == "" {
			s.logger.ErrorContext(ctx, "a password reset was not mailed", "error", err)
		}
	}()
	return nil
}

func (s *Service) invited() string { return "You are invited to Dogear at " + s.publicURL.Host }

func (s *Service) message(link *account.Link) mail.Message {
	subject, closing := "Reset your password for Dogear at "+s.publicURL.Host, " If you did not expect this, ignore it: nothing has changed."
	if link.IsInvitation() {
		subject, closing = s.invited(), ""
	}
	return mail.Message{To: link.User.Email, Subject: subject, Text: fmt.Sprintf(
		"%s.\n\nChoose a password for %s:\n\n%s\n\nThe link works once, until %s.%s\n",
		subject, link.User.Email, URLOf(s.publicURL, link), link.ExpiresAt.UTC().Format("2 January at 15:04 UTC"), closing,
	)}
}
