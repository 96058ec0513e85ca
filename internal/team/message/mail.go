package message

import (
	_ "embed"
	"errors"
	html "html/template"
	"slices"
	"strings"
	text "text/template"

	"github.com/dogear/dogear/internal/mail"
)

var (
	//go:embed mail.txt
	textSource string
	//go:embed mail.html
	htmlSource string

	textTemplate = text.Must(text.New("").Parse(textSource))
	htmlTemplate = html.Must(html.New("").Funcs(html.FuncMap{
		"inThrees": func(figures []*Figure) [][]*Figure { return slices.Collect(slices.Chunk(figures, 3)) },
	}).Parse(htmlSource))
)

// Mail returns m as a mail to nobody yet. It loads no image, so it tells nobody that it was opened.
func (m *Message) Mail(unsubscribe string) (mail.Message, error) {
	data := struct {
		*Message
		Unsubscribe string
	}{m, unsubscribe}
	var plain, marked strings.Builder
	err := errors.Join(textTemplate.Execute(&plain, data), htmlTemplate.Execute(&marked, data))
	return mail.Message{Subject: m.Subject, Text: plain.String(), HTML: marked.String(), Unsubscribe: unsubscribe}, err
}
