package mailtest

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"strings"
)

// Mail is a message as its reader's program would decode it.
type Mail struct {
	// To is the recipient that the server was given.
	To         string
	Header     mail.Header
	Subject    string
	Text, HTML string
}

func parse(to string, data io.Reader) (m Mail, err error) {
	message, err := mail.ReadMessage(data)
	if err != nil {
		return m, err
	}
	m.To, m.Header = to, message.Header
	if m.Subject, err = new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject")); err != nil {
		return m, err
	}
	_, params, err := mime.ParseMediaType(m.Header.Get("Content-Type"))
	if err != nil {
		return m, err
	}
	if params["boundary"] == "" {
		m.Text, err = readText(quotedprintable.NewReader(message.Body))
		return m, err
	}
	for parts := multipart.NewReader(message.Body, params["boundary"]); ; {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil {
			return m, err
		}
		into := &m.Text
		if strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			into = &m.HTML
		}
		if *into, err = readText(part); err != nil {
			return m, err
		}
	}
}

func readText(r io.Reader) (string, error) {
	text, err := io.ReadAll(r)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}
