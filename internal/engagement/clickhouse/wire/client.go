// Package wire owns how Dogear talks to ClickHouse: its HTTP interface, with values as parameters and rows as RowBinary.
//
// It is not the makers' driver, which puts parameters in the URL. A page's authors or a rollup's visitors outgrow that.
package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Client is one ClickHouse server. It is safe for concurrent use.
type Client struct {
	address  url.URL
	settings url.Values
	http     *http.Client
}

// NewClient does not connect. Of address it uses the scheme, the user and the host. settings go with every statement.
func NewClient(address *url.URL, settings url.Values) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// A server closes an idle connection after 10 seconds or more, and a POST on a closed one is not repeated.
	transport.IdleConnTimeout, transport.MaxIdleConnsPerHost = 5*time.Second, 16
	transport.DisableCompression, transport.Proxy = true, nil
	return &Client{
		address: url.URL{Scheme: address.Scheme, User: address.User, Host: address.Host, Path: "/"}, settings: settings,
		http: &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
}

// Close ends the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Error is ClickHouse's refusal of a statement. It leaves out the message, which may quote a row.
type Error struct{ Code, Name string }

func (e *Error) Error() string {
	return "ClickHouse answered with error " + e.Code + " (" + e.Name + ")"
}

// Is reports whether err is an Error with one of those names, such as UNKNOWN_TABLE.
func Is(err error, names ...string) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(names, refusal.Name)
}

var errorName = regexp.MustCompile(`\(([A-Z_]{5,})\)(?: \(version [^\n]*)?\s*$`)

// Exec runs a statement, and drops what it answers: one that is ON CLUSTER has a row for each server.
func (c *Client) Exec(ctx context.Context, sql string, args *Args) error {
	return c.sendForm(ctx, url.Values{}, sql, args, discard)
}

// Each runs a query, and has row read each of its rows. It stops at the first error.
func (c *Client) Each(ctx context.Context, sql string, args *Args, row func(*Reader) error) error {
	// A server ends only a read-only query when its client has gone.
	fields := url.Values{"default_format": {"RowBinary"}, "readonly": {"2"}, "cancel_http_readonly_queries_on_client_close": {"1"}}
	return c.sendForm(ctx, fields, sql, args, func(answer io.Reader) error { return ReadAll(answer, row) })
}

func discard(answer io.Reader) error {
	_, err := io.Copy(io.Discard, answer)
	return err
}

// Insert returns once rows are stored in those columns of a table. After an error they may be, or may yet be.
func (c *Client) Insert(ctx context.Context, table string, columns []string, rows Rows) error {
	if len(rows) == 0 {
		return nil
	}
	sql := "INSERT INTO " + table + " (" + strings.Join(columns, ", ") + ") FORMAT RowBinary"
	return c.send(ctx, url.Values{"query": {sql}}, "application/octet-stream", rows, discard)
}

func (c *Client) sendForm(ctx context.Context, fields url.Values, sql string, args *Args, read func(io.Reader) error) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	// Writing to a buffer cannot fail.
	_ = form.WriteField("query", sql)
	for name, value := range args.in(sql) {
		_ = form.WriteField("param_"+name, value)
	}
	_ = form.Close()
	return c.send(ctx, fields, form.FormDataContentType(), body.Bytes(), read)
}

func (c *Client) send(ctx context.Context, fields url.Values, contentType string, body []byte, read func(io.Reader) error) error {
	maps.Copy(fields, c.settings)
	// Otherwise a query that fails after its first rows has the status 200, and its error among them.
	fields.Set("wait_end_of_query", "1")
	address := c.address
	address.RawQuery = fields.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", contentType)
	response, err := c.http.Do(request)
	if err != nil {
		return fmt.Errorf("reach ClickHouse at %s: %w", address.Host, errors.Unwrap(err)) // without the URL
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusalIn(response)
	}
	return read(response.Body)
}

func refusalIn(response *http.Response) error {
	code := response.Header.Get("X-ClickHouse-Exception-Code")
	if code == "" {
		return fmt.Errorf("%s answered %s, and not as ClickHouse's HTTP interface would", response.Request.URL.Host, response.Status)
	}
	refusal := &Error{Code: code}
	message, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if name := errorName.FindSubmatch(message); name != nil {
		refusal.Name = string(name[1])
	}
	return refusal
}
