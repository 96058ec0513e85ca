package message_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/team/message"
	"github.com/dogear/dogear/internal/workspace/site"
)

const hostile = `<img src=x onerror=alert(1)> <!channel> *bold* <https://evil.example|click> &amp;`

func hostileMessage() *message.Message {
	s := &site.Site{Settings: site.Settings{Origins: []string{"https://www.example.com"}}}
	return &message.Message{
		Title: "Weekly brief", Subtitle: hostile, Subject: hostile, URL: "https://stats.example.com/", Summary: []string{hostile},
		Sections: []*message.Section{{Title: "Finished most", Rows: []*message.Row{
			message.PageRow(s, "", `/a"><b>`, hostile), message.PageRow(s, "evil.example", "/b", ""),
		}}},
	}
}

func TestATitleStaysTextInMail(t *testing.T) {
	t.Parallel()
	mail, err := hostileMessage().Mail("https://stats.example.com/unsubscribe/a")
	if err != nil {
		t.Fatal(err)
	}
	for _, markup := range []string{"<img", "<!channel", "<b>", `href="https://evil`, `href="https://www.example.com/b`} {
		if strings.Contains(mail.HTML, markup) {
			t.Errorf("the HTML has %s", markup)
		}
	}
	if !strings.Contains(mail.HTML, `href="https://www.example.com/a%22%3E%3Cb%3E"`) || strings.Count(mail.Text, hostile) != 3 {
		t.Errorf("got %s\n%s", mail.HTML, mail.Text)
	}
}

func TestATitleStaysTextInSlack(t *testing.T) {
	t.Parallel()
	body, err := hostileMessage().Slack()
	var sent struct {
		Text   string
		Blocks []struct {
			Type     string
			Elements []struct {
				Elements []struct{ Type, Text, URL string }
			}
		}
	}
	if err != nil || json.Unmarshal(body, &sent) != nil || strings.ContainsAny(sent.Text, "<>") || !strings.HasSuffix(sent.Text, "&amp;amp;") {
		t.Fatalf("got %s, %v", body, err)
	}
	var links []string
	for _, block := range sent.Blocks {
		for _, part := range block.Elements[0].Elements {
			if block.Type != "rich_text" || part.Text == "" {
				t.Errorf("Slack would parse or refuse %+v in a %s", part, block.Type)
			} else if part.Type != "text" {
				links = append(links, part.URL)
			}
		}
	}
	if got := strings.Join(links, " "); got != "https://www.example.com/a%22%3E%3Cb%3E https://stats.example.com/" {
		t.Errorf("it links to %s", got)
	}
}

func TestWords(t *testing.T) {
	t.Parallel()
	for got, want := range map[string]string{
		message.Plural(1234, "finish"): "1,234 finishes", message.Plural(1.2, "view"): "1 view", message.Plural(0, "view"): "0 views",
		message.Percent(0.004): "<1%", message.Percent(0.999): "99%", message.Percent(12.5): "1,250%", message.Percent(0): "0%",
		message.Money(1200, "EUR"): "1,200 EUR", message.Money(0.5, "USD"): "0.50 USD",
		message.Label(" a\r\n\u202eb "): "a b", message.Label(strings.Repeat("é", 200)): strings.Repeat("é", 119) + "…",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
