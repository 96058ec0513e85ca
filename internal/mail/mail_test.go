package mail_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"

	"github.com/dogear/dogear/internal/mail"
	"github.com/dogear/dogear/internal/testkit/mailtest"
)

func send(t *testing.T, url string, m mail.Message) error {
	t.Helper()
	server, err := mail.ParseServer(url)
	if err != nil {
		t.Fatal(err)
	}
	sender, err := mail.NewSender(server, "Dogear <"+mailtest.From+">")
	if err != nil {
		t.Fatal(err)
	}
	return sender.Send(t.Context(), m)
}

func TestAMailArrivesWholeAndItsSubjectStaysText(t *testing.T) {
	t.Parallel()
	for _, server := range []*mailtest.Server{mailtest.Start(t), mailtest.StartWithTLS(t)} {
		for subject, want := range map[string]string{
			"Zoë\r\nBcc: other@example.com": "Zoë Bcc: other@example.com",
			"=?utf-8?q?hidden?=":            "= ?utf-8?q?hidden?=",
		} {
			const leave = "https://stats.example.com/unsubscribe/abc"
			sent := mail.Message{To: "ed@example.com", Subject: subject, Text: "é\n.\nb", HTML: "<p>é</p>", Key: "k1", Unsubscribe: leave}
			if err := send(t, server.URL, sent); err != nil {
				t.Fatal(err)
			}
			got := server.Mails()[len(server.Mails())-1]
			if got.To != sent.To || got.Subject != want || got.Text != sent.Text || got.HTML != sent.HTML {
				t.Errorf("got %+v", got)
			}
			for name, want := range map[string]string{
				"Bcc": "", "Message-Id": "<k1@example.com>", "List-Unsubscribe": "<" + leave + ">",
				"List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
			} {
				if got := got.Header.Get(name); got != want {
					t.Errorf("%s is %q, want %q", name, got, want)
				}
			}
		}
	}
}

func TestAFailureNamesItsCauseAndWhetherItIsFinal(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	server.Answer(func(m mailtest.Mail) error {
		return &smtp.SMTPError{Code: map[string]int{"full@example.com": 452, "gone@example.com": 550}[m.To], Message: "not for " + m.To}
	})
	untrusting, _, _ := strings.Cut(server.URL, "?")
	for _, c := range []struct {
		url, to, cause string
		final          bool
	}{
		{server.URL, "full@example.com", "not for full", false},
		{server.URL, "gone@example.com", "not for gone", true},
		{untrusting, "ed@example.com", "?ca=FILE", false},
		{strings.Replace(server.URL, "word@", "phrase@", 1), "ed@example.com", "535", false},
	} {
		err := send(t, c.url, mail.Message{To: c.to, Text: "a"})
		if err == nil || !strings.Contains(err.Error(), c.cause) || errors.Is(err, mail.ErrRefused) != c.final {
			t.Errorf("got %v, want %q, final: %t", err, c.cause, c.final)
		}
	}
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	for url, cause := range map[string]string{
		"mail.example.com:587":                     "must be like",
		"https://u:hunter2@mail.example.com":       "must be like",
		"smtp://u:hunter2/x@mail.example.com":      "percent-encoded",
		"smtp://u:hunter2@mail.example.com:99999":  "must be like",
		"smtp://u:hunter2@example.com?tls=off":     "needs no password",
		"smtp://u:hunter2@example.com?insecure=1":  "only options",
		"smtp://u:hunter2@example.com?ca=/no/file": "no such file",
	} {
		if _, err := mail.ParseServer(url); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", url, err, cause)
		}
	}
}
