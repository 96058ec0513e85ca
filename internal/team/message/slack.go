package message

import (
	"encoding/json"
	"strings"
)

// element is one of Slack's rich text. Slack parses nothing in it, so no title can become a mention, a link or bold.
type element struct {
	Type     string          `json:"type"`
	Text     string          `json:"text,omitempty"`
	URL      string          `json:"url,omitempty"`
	Style    map[string]bool `json:"style,omitempty"`
	Elements []element       `json:"elements,omitempty"`
}

func plain(text string) element { return element{Type: "text", Text: text} }

func styled(style, text string) element {
	return element{Type: "text", Text: text, Style: map[string]bool{style: true}}
}

func block(parts ...element) element {
	return element{Type: "rich_text", Elements: []element{{Type: "rich_text_section", Elements: parts}}}
}

// slackEscapes is for the one field that Slack does parse.
var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Slack returns m as the body for one of Slack's incoming webhooks.
func (m *Message) Slack() ([]byte, error) {
	blocks := []element{block(styled("bold", m.Title), plain("\n"+m.Subtitle+"\n\n"+strings.Join(m.Summary, "\n")))}
	var figures []element
	for _, f := range m.Figures {
		after := "\n"
		if f.Change != "" {
			after = " (" + f.Change + ")\n"
		}
		figures = append(figures, plain(f.Label+": "), styled("bold", f.Text), plain(after))
	}
	if figures != nil {
		blocks = append(blocks, block(figures...))
	}
	for _, section := range m.Sections {
		blocks = append(blocks, section.slack())
	}
	return json.Marshal(map[string]any{
		"text": slackEscapes.Replace(m.Subject), "mrkdwn": false, "unfurl_links": false, "unfurl_media": false,
		"blocks": append(blocks, block(element{Type: "link", URL: m.URL, Text: "Open in Dogear"})),
	})
}

func (s *Section) slack() element {
	parts := []element{styled("bold", s.Title)}
	if s.Note != "" {
		parts = append(parts, styled("italic", "\n"+s.Note))
	}
	for _, row := range s.Rows {
		label := plain(row.Label)
		if row.URL != "" {
			label.Type, label.URL = "link", row.URL
		}
		parts = append(parts, plain("\n• "), label, plain(": "+row.Text))
	}
	return block(parts...)
}
