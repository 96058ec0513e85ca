// Package mail owns the way out to an SMTP server: its settings, and the sending of one message.
package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	netmail "net/mail"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

// Timeout is how long the mail server gets for one message, from the first connection to its last answer.
const Timeout = 20 * time.Second

// ErrRefused marks an answer that the server means as final for a message, so that a retry would not help.
var ErrRefused = errors.New("the mail server refused the message")

// Message is one mail to one recipient.
type Message struct {
	To, Subject string
	// Text is required. HTML, if any, says the same.
	Text, HTML string
	// Key makes the Message-ID. Mailboxes drop a second mail with the same one. Without it, the id is random.
	Key string
	// Unsubscribe is an address that takes the POST of RFC 8058, for mail that recurs.
	Unsubscribe string
}

// Sender sends mail through one server. It connects only to send.
type Sender struct {
	server *Server
	from   *netmail.Address
}

// NewSender returns a sender whose mail is from an address such as "Dogear <stats@example.com>".
func NewSender(server *Server, from string) (*Sender, error) {
	address, err := netmail.ParseAddress(from)
	if err != nil {
		return nil, errors.New("must be like stats@example.com or Dogear <stats@example.com>")
	}
	return &Sender{server, address}, nil
}

// Send returns once the server has taken the message. Its errors may be shown to an admin.
func (s *Sender) Send(ctx context.Context, m Message) error {
	composed, err := s.compose(m)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	client, err := s.server.client(ctx)
	if err != nil {
		return err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("connect to the mail server: %w; to trust a private authority, add ?ca=FILE to DOGEAR_SMTP_URL", err)
	} else if err != nil {
		return fmt.Errorf("connect to the mail server: %w", err)
	}
	// A failure to say goodbye does not undo a delivery.
	defer func() { _ = client.CloseWithSMTPClient(session) }()
	err = client.SendWithSMTPClient(session, composed)
	failure, answered := errors.AsType[*gomail.SendError](err)
	switch {
	case composed.IsDelivered():
		return nil
	// A refusal of the sender is the operator's to mend, and the message may then go.
	case answered && failure.ErrorCode() >= 500 && failure.Reason != gomail.ErrSMTPMailFrom:
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return fmt.Errorf("hand the message to the mail server: %w", err)
}

func (s *Sender) compose(m Message) (*gomail.Msg, error) {
	composed := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	composed.FromMailAddress(s.from)
	// A line break would end the header, and "=?" would start text that a reader decodes.
	composed.Subject(strings.ReplaceAll(strings.Join(strings.Fields(m.Subject), " "), "=?", "= ?"))
	composed.SetGenHeader("Auto-Submitted", "auto-generated")
	if m.Key != "" {
		composed.SetMessageIDWithValue(m.Key + s.from.Address[strings.LastIndex(s.from.Address, "@"):])
	}
	if m.Unsubscribe != "" {
		composed.SetGenHeaderPreformatted(gomail.HeaderListUnsubscribe, "<"+m.Unsubscribe+">")
		composed.SetGenHeader(gomail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	}
	composed.SetBodyString(gomail.TypeTextPlain, m.Text)
	if m.HTML != "" {
		composed.AddAlternativeString(gomail.TypeTextHTML, m.HTML)
	}
	return composed, composed.To(m.To)
}
