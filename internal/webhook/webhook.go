// Package webhook owns the way out to an address that a user gave: where it may lead, and how a message is signed.
package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"syscall"
	"time"
)

const (
	// Timeout is how long a receiver gets to answer.
	Timeout     = 10 * time.Second
	maxURLBytes = 2000
)

// ErrRefused marks an answer that a retry would not change.
var ErrRefused = errors.New("the receiver refused the message")

// Sender posts messages. It uses no proxy, which would reach what the guard forbids.
type Sender struct {
	guard  Guard
	client *http.Client
	now    func() time.Time
}

// NewSender makes no connection.
func NewSender(guard Guard, now func() time.Time) *Sender {
	// The address is checked as it is dialled, so no answer of DNS can change between the check and the connection.
	dialer := &net.Dialer{Control: guard.control}
	return &Sender{guard: guard, now: now, client: &http.Client{
		Timeout:       Timeout,
		Transport:     &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (g Guard) control(_, address string, _ syscall.RawConn) error {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return g.Check(to.Addr())
}

// CheckURL refuses what could never be sent to. It looks up no name.
func (s *Sender) CheckURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || len(text) > maxURLBytes || (u.Scheme != "https" && u.Scheme != "http") || u.Hostname() == "" {
		return errors.New("must be an address such as https://hooks.example.com/abc")
	}
	if addr, err := netip.ParseAddr(u.Hostname()); err == nil {
		return s.guard.Check(addr)
	}
	return nil
}

// Message is one POST of JSON.
type Message struct {
	URL string
	// ID is the same for each try, so that a receiver can drop a repeat.
	ID        string
	Key, Body []byte
}

// Secret returns a key as receivers' libraries take it.
func Secret(key []byte) string { return "whsec_" + base64.StdEncoding.EncodeToString(key) }

// Send returns once the receiver has answered with success. It signs as the Standard Webhooks
// specification says. Its errors hold neither the URL, which is often a secret, nor the answer's body.
func (s *Sender) Send(ctx context.Context, m Message) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL, bytes.NewReader(m.Body))
	if err != nil {
		return fmt.Errorf("%w: its address is not valid", ErrRefused)
	}
	at := strconv.FormatInt(s.now().Unix(), 10)
	mac := hmac.New(sha256.New, m.Key)
	mac.Write(append([]byte(m.ID+"."+at+"."), m.Body...))
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Dogear"},
		"Webhook-Id": {m.ID}, "Webhook-Timestamp": {at}, "Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}
	response, err := s.client.Do(request)
	if err != nil {
		return unsent(err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return fmt.Errorf("%w: status %d, and redirects are not followed", ErrRefused, status)
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests:
		return fmt.Errorf("%w: status %d", ErrRefused, status)
	}
	return fmt.Errorf("the receiver answered with status %d", response.StatusCode)
}

// unsent leaves out the addresses that an error of the network names, which would map the private network for whoever reads it.
func unsent(err error) error {
	if errors.Is(err, ErrPrivate) {
		return ErrPrivate
	}
	if _, failed := errors.AsType[*net.DNSError](err); failed {
		return errors.New("the receiver's name cannot be looked up")
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	} else if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("reach the receiver: %w", err)
}
