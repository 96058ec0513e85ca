package pgtest

import (
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Relay passes connections on to a database, so that a test can take the database
// away from one client while other tests go on using its server.
type Relay struct {
	// URL names the database through the relay.
	URL string

	trips atomic.Int64

	mu     sync.Mutex
	cut    bool
	frozen bool
	conns  []net.Conn
}

// Relay starts a relay on a loopback port. It ends with the test.
func (d *Database) Relay(t testing.TB) *Relay {
	t.Helper()
	location, err := url.Parse(d.URL)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	target := location.Host
	location.Host = listener.Addr().String()
	relay := &Relay{URL: location.String()}
	t.Cleanup(func() {
		_ = listener.Close()
		relay.Cut()
	})
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go relay.pass(client, target)
		}
	}()
	return relay
}

func (r *Relay) pass(client net.Conn, target string) {
	defer client.Close()
	r.mu.Lock()
	cut := r.cut
	r.conns = append(r.conns, client)
	r.mu.Unlock()
	if cut {
		return
	}
	server, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	var asked atomic.Bool
	questions := writerFunc(func(p []byte) (int, error) {
		if !asked.Swap(true) {
			r.trips.Add(1)
		}
		return server.Write(p)
	})
	answers := writerFunc(func(p []byte) (int, error) {
		asked.Store(false)
		return client.Write(p)
	})
	// A copy ends when either side closes, which then closes the other.
	go func() {
		defer server.Close()
		_, _ = io.Copy(r.unlessFrozen(questions), client)
	}()
	_, _ = io.Copy(r.unlessFrozen(answers), server)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func (r *Relay) unlessFrozen(w io.Writer) io.Writer {
	return writerFunc(func(p []byte) (int, error) {
		r.mu.Lock()
		frozen := r.frozen
		r.mu.Unlock()
		if frozen {
			return len(p), nil
		}
		return w.Write(p)
	})
}

// RoundTrips returns how often, during do, a client spoke after the database had answered it.
func (r *Relay) RoundTrips(do func()) int {
	before := r.trips.Load()
	do()
	return int(r.trips.Load() - before)
}

// Freeze goes on accepting connections, but passes nothing on any of them until Restore.
func (r *Relay) Freeze() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frozen = true
}

// Cut closes every connection, and each new one until Restore.
func (r *Relay) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.cut, r.conns = true, nil
}

// Restore lets connections through again.
func (r *Relay) Restore() {
	r.Cut() // those that lived through a freeze have lost bytes
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut, r.frozen = false, false
}
