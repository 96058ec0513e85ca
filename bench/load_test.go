package bench

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
)

// load is a stream of POSTs to one route.
type load struct {
	path string
	// headers are each "Name: value".
	headers     []string
	connections int
	// body appends the body of request n, which no other request shares, to buffer.
	body func(buffer []byte, n int64) []byte
	// perSecond paces the requests. At 0, each connection sends as soon as it is answered.
	perSecond float64
	// requests, unless 0, ends the run before its time.
	requests int64
}

// outcome is what a run of work came to.
type outcome struct {
	done    int
	elapsed time.Duration
	p99     time.Duration
}

// rate returns count for each second of the run.
func (o outcome) rate(count int) float64 { return float64(count) / o.elapsed.Seconds() }

// run writes requests by hand, since net/http's client would take a third of the machine.
func (l load) run(b *testing.B, server *dogeartest.Server, duration time.Duration) outcome {
	b.Helper()
	address := strings.TrimPrefix(server.URL, "http://")
	head := strings.Join(slices.Concat([]string{"POST " + l.path + " HTTP/1.1", "Host: " + address, "User-Agent: " + dogeartest.Browser}, l.headers), "\r\n")
	start := time.Now()
	return repeat(b, l.connections, duration, func() func(int64) error {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { conn.Close() })
		reader := bufio.NewReader(conn)
		var body, request []byte
		return func(n int64) error {
			if l.requests > 0 && n > l.requests {
				return errEnough
			}
			if l.perSecond > 0 {
				time.Sleep(time.Until(start.Add(time.Duration(float64(n) / l.perSecond * float64(time.Second)))))
			}
			body = l.body(body[:0], n)
			request = fmt.Appendf(request[:0], "%s\r\nContent-Length: %d\r\n\r\n%s", head, len(body), body)
			if _, err := conn.Write(request); err != nil {
				return err
			}
			return skipResponse(reader)
		}
	})
}

// skipResponse reads a success whose body, if it has one, is of a declared length.
func skipResponse(reader *bufio.Reader) error {
	line, err := reader.ReadSlice('\n')
	if err == nil && !bytes.HasPrefix(line, []byte("HTTP/1.1 2")) {
		return fmt.Errorf("the answer is %q", line)
	}
	length := 0
	for err == nil && len(line) > len("\r\n") {
		if digits, ok := bytes.CutPrefix(line, []byte("Content-Length:")); ok {
			length, _ = strconv.Atoi(string(bytes.TrimSpace(digits)))
		}
		line, err = reader.ReadSlice('\n')
	}
	if err == nil {
		_, err = reader.Discard(length)
	}
	return err
}

var errEnough = errors.New("the run is complete")

// repeat has each of several workers do its work over and over, for a while. Every
// call of any worker's work gets the next number.
func repeat(b *testing.B, workers int, duration time.Duration, newWorker func() func(n int64) error) outcome {
	b.Helper()
	work, latencies := make([]func(int64) error, workers), make([][]time.Duration, workers)
	for i := range work {
		work[i] = newWorker()
	}
	var next atomic.Int64
	var group sync.WaitGroup
	start := time.Now()
	for i := range work {
		group.Go(func() {
			for began := time.Now(); began.Sub(start) < duration; began = time.Now() {
				if err := work[i](next.Add(1)); err != nil {
					if !errors.Is(err, errEnough) {
						b.Error(err)
					}
					return
				}
				latencies[i] = append(latencies[i], time.Since(began))
			}
		})
	}
	group.Wait()
	elapsed, all := time.Since(start), slices.Sorted(slices.Values(slices.Concat(latencies...)))
	if b.Failed() {
		b.FailNow()
	}
	return outcome{len(all), elapsed, all[len(all)*99/100].Round(100 * time.Microsecond)}
}
