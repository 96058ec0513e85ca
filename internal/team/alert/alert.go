// Package alert owns the rules for what is worth a message at once: a page far above its usual
// rate, and a site that has gone silent. Each rule remembers its incidents, so that one is one message.
package alert

import (
	"net/url"
	"time"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/team/message"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Watch looks at one site, or one segment of it, at one moment.
type Watch struct {
	Reports   *report.Service
	PublicURL *url.URL
	Site      *site.Site
	// Segment is nil for the whole site.
	Segment *saved.Segment
	Now     time.Time
}

func (w Watch) where() []explore.Condition {
	if w.Segment == nil {
		return nil
	}
	return w.Segment.Where
}

func (w Watch) message(title, subject string, summary ...string) *message.Message {
	scope := brief.Scope(w.Site, w.Segment)
	return &message.Message{
		Title: title, Subtitle: scope + ", " + w.Now.In(w.Site.Zone).Format("2 January 2006 at 15:04 MST"), Subject: scope + ": " + subject,
		URL: w.PublicURL.String() + "/sites/" + w.Site.Slug + "/live", Summary: summary, Figures: []*message.Figure{}, Sections: []*message.Section{},
	}
}

// Test returns a message that only shows that alerts arrive.
func (w Watch) Test() *message.Message {
	return w.message("A test of alerts", "a test of alerts", "Nothing has happened. An alert would arrive as this did.")
}
