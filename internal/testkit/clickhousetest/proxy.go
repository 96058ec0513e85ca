package clickhousetest

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy stands before a database, and can hold up inserts as a slow network would: each still goes on once its sender has gone.
type Proxy struct {
	// URL is the database's, through the proxy.
	URL string
	// Rewrite, unless it is nil, changes the body of each request that is no insert. It is set before any.
	Rewrite func(body []byte) []byte
	// Without, unless it is empty, is a setting to take out of each request. It is set likewise.
	Without string

	gates   sync.Map // from a table's name to a channel that is closed to open it
	held    atomic.Int64
	passing sync.WaitGroup
}

// Proxy starts one, which ends with the test.
func (d *Database) Proxy(t testing.TB) *Proxy {
	address, _ := url.Parse(d.URL)
	p, forward := &Proxy{}, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: address.Scheme, Host: address.Host})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		table, _, isInsert := strings.Cut(strings.TrimPrefix(r.URL.Query().Get("query"), "INSERT INTO "+d.Name+"."), " ")
		if gate, closed := p.gates.Load(strings.TrimSuffix(table, "_all")); closed {
			p.passing.Add(1)
			defer p.passing.Done()
			p.held.Add(1)
			select {
			case <-gate.(chan struct{}):
			case <-t.Context().Done():
			}
			p.held.Add(-1)
		} else if !isInsert && p.Rewrite != nil {
			body = p.Rewrite(body)
		}
		ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
		defer cancel()
		r = r.Clone(ctx)
		fields := r.URL.Query()
		fields.Del(p.Without)
		r.URL.RawQuery = fields.Encode()
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	address.Scheme, address.Host = "http", server.Listener.Addr().String()
	p.URL = address.String()
	return p
}

// Hold holds up the inserts into a table from now on, until pass is called. Those that it has then go on when release is.
func (p *Proxy) Hold(table string) (pass, release func()) {
	gate := make(chan struct{})
	p.gates.Store(table, gate)
	pass = func() { p.gates.Delete(table) }
	return pass, func() {
		pass()
		close(gate)
		p.passing.Wait()
	}
}

// Held counts the inserts that are being held up.
func (p *Proxy) Held() int { return int(p.held.Load()) }
