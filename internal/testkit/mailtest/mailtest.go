// Package mailtest runs an SMTP server for a test. It takes mail only over TLS and after a password.
package mailtest

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// The password has characters that a URL must encode.
const (
	user     = "dogear"
	password = "p@ss/word"
	// From is the address that Settings gives.
	From = "stats@example.com"
)

// Server is a mail server on loopback, which keeps what it takes.
type Server struct {
	// URL is a value for DOGEAR_SMTP_URL.
	URL string

	t           testing.TB
	address     string
	tls         *tls.Config
	implicitTLS bool

	mu       sync.Mutex
	running  *smtp.Server
	mails    []Mail
	answerer func(Mail) error
}

// Start starts a server that offers STARTTLS.
func Start(t testing.TB) *Server { return start(t, "smtp") }

// StartWithTLS starts a server that speaks TLS from the first byte.
func StartWithTLS(t testing.TB) *Server { return start(t, "smtps") }

func start(t testing.TB, scheme string) *Server {
	// Its certificate is for 127.0.0.1.
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	s := &Server{t: t, address: "127.0.0.1:0", tls: &tls.Config{Certificates: lender.TLS.Certificates}, implicitTLS: scheme == "smtps"}
	s.Resume()
	t.Cleanup(s.Stop)
	u := url.URL{Scheme: scheme, User: url.UserPassword(user, password), Host: s.address, RawQuery: url.Values{"ca": {authority}}.Encode()}
	s.URL = u.String()
	return s
}

// Settings are the variables that make Dogear use the server.
func (s *Server) Settings() []string {
	return []string{"DOGEAR_SMTP_URL=" + s.URL, "DOGEAR_MAIL_FROM=Dogear <" + From + ">"}
}

// Stop closes the port and every connection.
func (s *Server) Stop() {
	s.mu.Lock()
	running := s.running
	s.mu.Unlock()
	_ = running.Close() // it may have been stopped
}

// Resume listens again on the same port.
func (s *Server) Resume() {
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "tcp", s.address)
	if err != nil {
		s.t.Fatal(err)
	}
	if s.address = listener.Addr().String(); s.implicitTLS {
		listener = tls.NewListener(listener, s.tls)
	}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{server: s}, nil }))
	server.Domain, server.TLSConfig, server.ErrorLog = "localhost", s.tls, log.New(io.Discard, "", 0)
	s.mu.Lock()
	s.running = server
	s.mu.Unlock()
	go func() { _ = server.Serve(listener) }()
}

// Answer has answerer decide on each mail once all of it has come. A mail is kept unless it returns an error.
func (s *Server) Answer(answerer func(Mail) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answerer = answerer
}

// Mails returns what has been taken, in order.
func (s *Server) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

type session struct {
	server   *Server
	signedIn bool
	to       string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }
func (*session) Reset()                   {}
func (*session) Logout() error            { return nil }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, name, secret string) error {
		if s.signedIn = name == user && secret == password; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if s.to != "" {
		return errors.New("one recipient a message")
	}
	s.to = to
	return nil
}

func (s *session) Data(data io.Reader) error {
	mail, err := parse(s.to, data)
	s.server.mu.Lock()
	answerer := s.server.answerer
	s.server.mu.Unlock()
	if err == nil && answerer != nil {
		err = answerer(mail)
	}
	if err == nil {
		s.server.mu.Lock()
		defer s.server.mu.Unlock()
		s.server.mails = append(s.server.mails, mail)
	}
	return err
}
