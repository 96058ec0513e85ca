package clickhouse

import (
	"strconv"
	"strings"

	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
)

// eventField is a column of the events table that is a field of an event. Backups name them, so none is ever renamed or retyped.
type eventField struct {
	column
	write func(*wire.Rows, *event.Event)
	read  func(*wire.Reader, *event.Event)
}

var eventFields = []eventField{
	number("site", 4, func(e *event.Event) *int32 { return &e.SiteID }),
	{
		column{"ts", "DateTime64(3, 'UTC')"},
		func(rows *wire.Rows, e *event.Event) { rows.Uint(8, uint64(e.At.UnixMilli())) },
		func(r *wire.Reader, e *event.Event) { e.At = r.Time() },
	},
	{
		column{"id", "FixedString(16)"},
		func(rows *wire.Rows, e *event.Event) { *rows = append(*rows, e.ID[:]...) },
		func(r *wire.Reader, e *event.Event) { e.ID = readID(r) },
	},
	text("type", func(e *event.Event) *event.Type { return &e.Type }),
	text("visitor_id", func(e *event.Event) *string { return &e.VisitorID }),
	text("session_id", func(e *event.Event) *string { return &e.SessionID }),
	text("host", func(e *event.Event) *string { return &e.Host }),
	text("path", func(e *event.Event) *string { return &e.Path }),
	text("title", func(e *event.Event) *string { return &e.Title }),
	text("target", func(e *event.Event) *string { return &e.Target }),
	text("referrer_host", func(e *event.Event) *string { return &e.ReferrerHost }),
	text("utm_source", func(e *event.Event) *string { return &e.UTM.Source }),
	text("utm_medium", func(e *event.Event) *string { return &e.UTM.Medium }),
	text("utm_campaign", func(e *event.Event) *string { return &e.UTM.Campaign }),
	text("utm_term", func(e *event.Event) *string { return &e.UTM.Term }),
	text("utm_content", func(e *event.Event) *string { return &e.UTM.Content }),
	text("click_id", func(e *event.Event) *string { return &e.ClickID }),
	text("share_token", func(e *event.Event) *string { return &e.ShareToken }),
	text("parent_share_token", func(e *event.Event) *string { return &e.ParentShareToken }),
	text("page", func(e *event.Event) *event.EncodedPage { return &e.Page }),
	text("name", func(e *event.Event) *string { return &e.Name }),
	text("props", func(e *event.Event) *event.Props { return &e.Props }),
	text("person_id", func(e *event.Event) *string { return &e.PersonID }),
	text("account_id", func(e *event.Event) *string { return &e.AccountID }),
	text("country", func(e *event.Event) *string { return &e.Country }),
	text("region", func(e *event.Event) *string { return &e.Region }),
	text("language", func(e *event.Event) *string { return &e.Language }),
	text("device", func(e *event.Event) *useragent.Device { return &e.Agent.Device }),
	text("browser", func(e *event.Event) *string { return &e.Agent.Browser }),
	text("os", func(e *event.Event) *string { return &e.Agent.OS }),
	text("bot_kind", func(e *event.Event) *string { return &e.Agent.BotKind }),
	text("bot_name", func(e *event.Event) *string { return &e.Agent.BotName }),
	text("bot_purpose", func(e *event.Event) *useragent.Purpose { return &e.Agent.Purpose }),
	number("depth", 2, func(e *event.Event) *int16 { return &e.Depth }),
	number("engaged_ms", 4, func(e *event.Event) *int32 { return &e.EngagedMs }),
	number("words", 4, func(e *event.Event) *int32 { return &e.Words }),
	number("status", 2, func(e *event.Event) *int16 { return &e.Status }),
	number("value_cents", 8, func(e *event.Event) *int64 { return &e.ValueCents }),
	number("consent_tier", 2, func(e *event.Event) *int16 { return &e.ConsentTier }),
	number("import_id", 8, func(e *event.Event) *int64 { return &e.ImportID }),
	flag("is_bot", func(e *event.Event) *bool { return &e.Agent.IsBot }),
	flag("clock_skewed", func(e *event.Event) *bool { return &e.ClockSkewed }),
	flag("from_log", func(e *event.Event) *bool { return &e.FromLog }),
}

// text is no LowCardinality, which would double the cost of an insert, and saves no disk once rows are compressed.
func text[Text ~string](name string, of func(*event.Event) *Text) eventField {
	return eventField{
		column{name, "String"},
		func(rows *wire.Rows, e *event.Event) { rows.String(string(*of(e))) },
		func(r *wire.Reader, e *event.Event) { *of(e) = Text(r.Text()) },
	}
}

func number[Number int16 | int32 | int64](name string, bytes int, of func(*event.Event) *Number) eventField {
	return eventField{
		column{name, "Int" + strconv.Itoa(8*bytes)},
		func(rows *wire.Rows, e *event.Event) { rows.Uint(bytes, uint64(*of(e))) },
		func(r *wire.Reader, e *event.Event) { *of(e) = Number(r.Uint(bytes)) },
	}
}

func flag(name string, of func(*event.Event) *bool) eventField {
	return eventField{
		column{name, "Bool"},
		func(rows *wire.Rows, e *event.Event) { rows.Bool(*of(e)) },
		func(r *wire.Reader, e *event.Event) { *of(e) = r.Bool() },
	}
}

func readID(r *wire.Reader) event.ID { return event.ID(r.Bytes(len(event.ID{}))) }

func columnsOf(fields []eventField) (columns []column) {
	for _, f := range fields {
		columns = append(columns, f.column)
	}
	return columns
}

// EventColumns names the fields, in the order in which events are read and backed up.
func EventColumns() (names []string) {
	for _, f := range eventFields {
		names = append(names, f.name)
	}
	return names
}

// wholeEvent selects what readEvent reads.
var wholeEvent = strings.Join(EventColumns(), ", ")

func readEvent(r *wire.Reader, fields []eventField, e *event.Event) {
	for i := range fields {
		fields[i].read(r, e)
	}
}

func writeEvent(rows *wire.Rows, e *event.Event) {
	for i := range eventFields {
		eventFields[i].write(rows, e)
	}
}
