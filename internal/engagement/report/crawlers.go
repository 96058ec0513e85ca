package report

import (
	"context"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// CrawlerOrder names the one order of crawler rows, for their cursors.
const CrawlerOrder = "HITS"

// CrawlerQuery asks which bots fetched which pages.
type CrawlerQuery struct {
	Range calendar.Range
	// Path, BotKind and Agent, which is a bot's name, narrow the report unless they are "".
	Path, BotKind, Agent string
	AIOnly               bool
	Paging               listing.Paging
}

// Wants reports whether the query covers the bot of that kind and name.
func (q *CrawlerQuery) Wants(botKind, name string) bool {
	return (q.BotKind == "" || q.BotKind == botKind) && (q.Agent == "" || q.Agent == name) && (!q.AIOnly || useragent.IsAI(botKind))
}

// Crawlers is the crawler report.
type Crawlers struct {
	Rows     []CrawlerRow
	Agents   []CrawlerAgent
	PageInfo listing.PageInfo
	Degraded bool
}

// Hits counts the hits of every agent in the report.
func (c *Crawlers) Hits() (hits int64) {
	for _, agent := range c.Agents {
		hits += agent.Hits
	}
	return hits
}

// CrawlerRow is the hits of one kind of bot on one page.
type CrawlerRow struct {
	Path, BotKind string
	Hits          int64
}

// IsAI reports whether the bot belongs to an AI operator.
func (r CrawlerRow) IsAI() bool { return useragent.IsAI(r.BotKind) }

// Cursor returns the row's place in the report.
func (r CrawlerRow) Cursor() listing.Cursor {
	return listing.Cursor{Order: CrawlerOrder, Value: float64(r.Hits), Key: r.Path, Subkey: r.BotKind}
}

// CrawlerAgent is the hits of one agent, under the name that it gives itself.
type CrawlerAgent struct {
	BotKind       string
	Name, Purpose *string
	Hits          int64
}

// NewCrawlerAgent takes "" for a name or purpose that is not known.
func NewCrawlerAgent(botKind, name, purpose string, hits int64) CrawlerAgent {
	return CrawlerAgent{BotKind: botKind, Name: optional(name), Purpose: optional(purpose), Hits: hits}
}

// IsAI reports whether the agent belongs to an AI operator.
func (a CrawlerAgent) IsAI() bool { return useragent.IsAI(a.BotKind) }

// Assistant returns the source label under which the operator's assistant sends readers, if it has one.
func (a CrawlerAgent) Assistant() *string { return optional(arrival.AssistantOf(a.BotKind)) }

// Crawlers reports which bots fetched which pages.
func (r *Service) Crawlers(ctx context.Context, s *site.Site, q CrawlerQuery) (*Crawlers, error) {
	err := check("crawlerReads", s, q.Range)
	if err != nil {
		return nil, err
	}
	if q.Path, err = normalisePath(s, q.Path); err != nil {
		return nil, err
	}
	if scrub.HasControl(q.Agent) {
		return nil, fault.Invalid("agent: must hold no control characters")
	}
	result, degraded, err := ask(ctx, r, s, func(ctx context.Context, source Source) (*Crawlers, error) { return source.Crawlers(ctx, s, q) })
	if err != nil {
		return nil, err
	}
	result.Degraded = degraded
	return result, nil
}
