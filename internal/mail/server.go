package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strconv"

	gomail "github.com/wneessen/go-mail"
)

// errURL does not quote the URL, which holds a password.
var errURL = errors.New("must be like smtp://USER:PASSWORD@HOST:587 or smtps://USER:PASSWORD@HOST:465, " +
	"with any @, /, ?, # or % of the user and password percent-encoded")

// Server is where mail is handed over, and how.
type Server struct {
	host     string
	port     int
	user     *url.Userinfo
	security security
	tls      *tls.Config
}

type security int

const (
	startTLS security = iota
	implicitTLS
	noTLS
)

// ParseServer reads the URL of an SMTP server. With smtp:// the server must offer STARTTLS, unless
// the URL has ?tls=off. With ?ca=FILE, that file's certificates are trusted instead of the system's.
func ParseServer(text string) (*Server, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || (u.Path != "" && u.Path != "/") || u.Fragment != "" {
		return nil, errURL
	}
	s := &Server{host: u.Hostname(), user: u.User, tls: &tls.Config{ServerName: u.Hostname()}}
	usualPort := "587"
	if u.Scheme == "smtps" {
		s.security, usualPort = implicitTLS, "465"
	} else if u.Scheme != "smtp" {
		return nil, errURL
	}
	if s.port, err = strconv.Atoi(cmp.Or(u.Port(), usualPort)); err != nil || s.port < 1 || s.port > 65535 {
		return nil, errURL
	}
	for name, values := range u.Query() {
		switch {
		case name == "ca":
			s.tls.RootCAs, err = readAuthorities(values[0])
		case name != "tls" || values[0] != "off":
			err = errors.New("its only options are tls=off and ca=FILE")
		case s.user != nil || s.security == implicitTLS:
			err = errors.New("tls=off is for an smtp:// relay that needs no password")
		default:
			s.security = noTLS
		}
		if err != nil {
			return nil, err
		}
	}
	return s, nil
}

func readAuthorities(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("ca: %w", err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, errors.New("ca: the file has no PEM certificate")
	}
	return pool, nil
}

// client returns one whose connection closes when whole ends. The library bounds only each step.
func (s *Server) client(whole context.Context) (*gomail.Client, error) {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(whole, func() { _ = conn.Close() })
		if s.security == implicitTLS {
			return tls.Client(conn, s.tls), nil
		}
		return conn, nil
	}
	options := []gomail.Option{
		gomail.WithPort(s.port), gomail.WithTimeout(Timeout), gomail.WithTLSConfig(s.tls), gomail.WithDialContextFunc(dial),
	}
	if s.security != startTLS {
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if s.user != nil {
		password, _ := s.user.Password()
		options = append(options, gomail.WithUsername(s.user.Username()), gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin, gomail.SMTPAuthCramMD5))
	}
	return gomail.NewClient(s.host, options...)
}
