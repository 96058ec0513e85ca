package webhook_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/webhook"
)

func loopbackSender() *webhook.Sender {
	return webhook.NewSender(webhook.Guard{netip.MustParsePrefix("127.0.0.1/32")}, func() time.Time { return time.Unix(1_800_000_000, 0) })
}

func TestAMessageIsSigned(t *testing.T) {
	t.Parallel()
	headers := make(chan http.Header, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { headers <- r.Header }))
	defer receiver.Close()
	if err := loopbackSender().Send(t.Context(), webhook.Message{URL: receiver.URL, ID: "msg_1", Key: []byte("key"), Body: []byte("{}")}); err != nil {
		t.Fatal(err)
	}
	// printf 'msg_1.1800000000.{}' | openssl dgst -sha256 -hmac key -binary | base64
	const want = "msg_1 1800000000 v1,D6DRRJLC8soj8bgTK1SJSuhT5tCaVtKrmqAtUfehPNc="
	h := <-headers
	if got := h.Get("Webhook-Id") + " " + h.Get("Webhook-Timestamp") + " " + h.Get("Webhook-Signature"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFailureSaysWhetherItIsFinalAndKeepsSecrets(t *testing.T) {
	t.Parallel()
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, err := strconv.Atoi(r.URL.Query().Get("status"))
		if err != nil {
			t.Error("a redirect was followed")
		}
		w.Header().Set("Location", "/elsewhere")
		http.Error(w, "secret body", status)
	}))
	send := func(status int) error {
		return loopbackSender().Send(t.Context(), webhook.Message{URL: receiver.URL + "/secret?status=" + strconv.Itoa(status)})
	}
	check := func(err error, cause string, final bool) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), cause) || errors.Is(err, webhook.ErrRefused) != final || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %q, final: %t", err, cause, final)
		}
	}
	for status, final := range map[int]bool{302: true, 307: true, 404: true, 410: true, 408: false, 429: false, 503: false} {
		check(send(status), strconv.Itoa(status), final)
	}
	receiver.Close()
	check(send(200), "connection refused", false)
}
