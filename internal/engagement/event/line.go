package event

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/fault"
)

// sentLine is a line of an import: a beacon event, its visitor, and what the
// server would have derived.
type sentLine struct {
	sentEvent
	sentVisitor
	ID          value `json:"id"`
	Country     value `json:"country"`
	Region      value `json:"region"`
	Language    value `json:"language"`
	Browser     value `json:"browser"`
	OS          value `json:"os"`
	UserAgent   value `json:"userAgent"`
	Device      value `json:"device"`
	IsBot       value `json:"isBot"`
	BotKind     value `json:"botKind"`
	BotName     value `json:"botName"`
	BotPurpose  value `json:"botPurpose"`
	ClockSkewed value `json:"clockSkewed"`
	FromLog     value `json:"fromLog"`
}

// spareLines are reused, since each takes a kilobyte.
var spareLines = sync.Pool{New: func() any { return new(sentLine) }}

// ParseLine reads one line of an import. Its time is taken as written; the caller
// decides whether that can be stored. An error never quotes the line.
func ParseLine(line []byte, source Source, classify func(userAgent string) useragent.Agent) (Event, error) {
	sent := spareLines.Get().(*sentLine)
	defer func() {
		*sent = sentLine{}
		spareLines.Put(sent)
	}()
	if err := json.Unmarshal(line, sent, lenient); err != nil {
		if bytes.HasPrefix(line, []byte("[")) {
			return Event{}, fault.Invalid("a JSON array: the file must be JSON Lines, which jq -c '.[]' makes of it")
		}
		return Event{}, fault.Invalid("not a JSON object: the file must be JSON Lines, one whole event a line")
	}
	if err := sent.validate(); err != nil {
		return Event{}, err
	}
	// Free text never costs an event, but these would count under another page or visitor.
	if !utf8.Valid(line) && strings.ContainsRune(sent.Path.text+sent.VisitorID.text+sent.SessionID.text, utf8.RuneError) {
		return Event{}, fault.Invalid("a path or an id is not UTF-8: save the file as UTF-8")
	}
	if code := strings.TrimSpace(sent.Country.text); code != "" && len(code) != 2 {
		return Event{}, fault.Invalid("country: must be a two-letter code, such as DE, or be left out")
	}
	agent, err := sent.agent(classify(sent.UserAgent.string()))
	if err != nil {
		return Event{}, err
	}
	source.Country, source.Agent = Country(sent.Country.string()), agent
	source.Region, source.Language = Region(sent.Region.string(), source.Country), Language(sent.Language.string())
	e, err := build(&sent.sentEvent, &sent.sentVisitor, source)
	if err != nil {
		return Event{}, err
	}
	e.ClockSkewed, e.FromLog = sent.ClockSkewed.isTrue(), sent.FromLog.isTrue()
	if e.At, err = sent.time(); err != nil {
		return Event{}, err
	}
	e.ID, err = sent.id(e.At)
	return e, err
}

func (l *sentLine) time() (time.Time, error) {
	// From 1973 to the year 5138: a Unix time in seconds or microseconds falls outside.
	if ms, ok := l.TS.between(1e11, 1e14); ok {
		return time.UnixMilli(ms).UTC(), nil
	}
	if at := parseInstant(l.TS.string()); !at.IsZero() {
		return at, nil
	}
	return time.Time{}, fault.Invalid("ts: must be a number in Unix milliseconds, or RFC 3339 with a zone, such as 2026-01-31T09:30:00Z")
}

// parseInstant returns an RFC 3339 time in UTC, or zero.
func parseInstant(text string) time.Time {
	// RFC 3339 allows lower case, and a space for the T.
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	// strftime writes an offset as +0530, and Postgres writes +02.
	for _, zone := range []string{"Z07:00", "Z0700", "Z07"} {
		if at, err := time.Parse("2006-01-02T15:04:05"+zone, text); err == nil {
			return at.Truncate(time.Millisecond).UTC()
		}
	}
	return time.Time{}
}

// id is the line's own, or else a hash of its fields rather than of its bytes, so
// that saving the file with other spacing or key order makes no new events. The list of fields
// cannot grow, or a file that an older version imported would be stored again.
func (l *sentLine) id(at time.Time) (ID, error) {
	if l.ID.present() {
		id, err := hex.DecodeString(strings.ReplaceAll(l.ID.string(), "-", ""))
		if err != nil || len(id) != len(ID{}) {
			return ID{}, fault.Invalid("id: must be 32 hex digits, as export writes it, or be left out")
		}
		return ID(id), nil
	}
	utm := &l.UTM.value
	fields := strconv.AppendInt(make([]byte, 0, 512), at.UnixMilli(), 10)
	for _, field := range [...]value{
		l.VisitorID, l.ConsentTier, l.PersonID, l.AccountID, l.Type, l.SessionID, l.Path, l.Title, l.Target,
		l.Depth, l.EngagedMs, l.Referrer, utm.Source, utm.Medium, utm.Campaign, utm.Term, utm.Content, l.ClickID,
		l.ShareToken, l.ParentShareToken, l.Country, l.UserAgent, l.Device, l.BotKind, l.BotName, l.BotPurpose,
	} {
		if number, ok := field.number(); ok {
			fields = append(strconv.AppendFloat(append(fields, 0, '"'), number, 'f', -1, 64), '"')
		} else {
			fields = appendQuoted(append(fields, 0), field.text)
		}
	}
	for _, flag := range [...]value{l.IsBot, l.ClockSkewed, l.FromLog} {
		fields = strconv.AppendBool(append(fields, 0), flag.isTrue())
	}
	return NewID(append([]string{string(fields)}, l.customParts()...)...), nil
}

// appendQuoted is strconv.AppendQuote, which is slow for a text that needs no escape.
func appendQuoted(to []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return strconv.AppendQuote(to, text)
		}
	}
	return append(append(append(to, '"'), text...), '"')
}

var botKind = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)

// agent lays the stored columns of an export over what the user agent says.
func (l *sentLine) agent(agent useragent.Agent) (useragent.Agent, error) {
	if l.Device.present() {
		if agent.Device = useragent.Device(l.Device.string()); !agent.Device.Valid() {
			return agent, fault.Invalid("device: must be desktop, mobile, tablet, tv or unknown, or be left out")
		}
	}
	if !agent.IsBot || l.IsBot.kind == 'f' {
		agent.Browser = cmp.Or(useragent.BrowserNamed(l.Browser.string()), agent.Browser)
		agent.OS = cmp.Or(useragent.OSNamed(l.OS.string()), agent.OS)
	}
	switch {
	case l.IsBot.kind == 'f':
		return useragent.Agent{Device: agent.Device, Browser: agent.Browser, OS: agent.OS}, nil
	case l.IsBot.present() && !l.IsBot.isTrue():
		return agent, fault.Invalid("isBot: must be true or false")
	case !l.IsBot.present() && l.BotKind.string() == "":
		return agent, nil
	}
	agent.IsBot, agent.Browser, agent.OS = true, "", ""
	agent.BotKind = cmp.Or(l.BotKind.string(), agent.BotKind, useragent.Generic)
	agent.BotName = cmp.Or(scrub.Text(l.BotName.string()), agent.BotName)
	agent.Purpose = cmp.Or(useragent.Purpose(matching(botKind, l.BotPurpose)), agent.Purpose)
	if !botKind.MatchString(agent.BotKind) {
		return agent, fault.Invalid("botKind: must be a short lower-case name, such as gptbot or generic")
	}
	return agent, nil
}

// Line is an event as export writes it and ParseLine reads it.
type Line struct {
	ID               string `json:"id"`
	Type             Type   `json:"type"`
	TS               int64  `json:"ts"`
	VisitorID        string `json:"visitorId"`
	SessionID        string `json:"sessionId"`
	Host             string `json:"host,omitzero"`
	Path             string `json:"path"`
	Title            string `json:"title,omitzero"`
	Target           string `json:"target,omitzero"`
	Depth            *int16 `json:"depth,omitzero"`
	EngagedMs        *int32 `json:"engagedMs,omitzero"`
	Words            int32  `json:"words,omitzero"`
	Status           int16  `json:"status,omitzero"`
	Referrer         string `json:"referrer,omitzero"`
	UTM              UTM    `json:"utm,omitzero"`
	ClickID          string `json:"clickId,omitzero"`
	ShareToken       string `json:"shareToken,omitzero"`
	ParentShareToken string `json:"parentShareToken,omitzero"`
	ConsentTier      int16  `json:"consentTier"`
	PersonID         string `json:"personId,omitzero"`
	AccountID        string `json:"accountId,omitzero"`
	Country          string `json:"country,omitzero"`
	Region           string `json:"region,omitzero"`
	Language         string `json:"language,omitzero"`
	Device           string `json:"device"`
	Browser          string `json:"browser,omitzero"`
	OS               string `json:"os,omitzero"`
	IsBot            bool   `json:"isBot"`
	BotKind          string `json:"botKind,omitzero"`
	BotName          string `json:"botName,omitzero"`
	BotPurpose       string `json:"botPurpose,omitzero"`
	ClockSkewed      bool   `json:"clockSkewed"`
	FromLog          bool   `json:"fromLog,omitzero"`

	Page  jsontext.Value `json:"page,omitzero"`
	Name  string         `json:"name,omitzero"`
	Props jsontext.Value `json:"props,omitzero"`
	Value float64        `json:"value,omitzero"`
}

// Line returns e in the export format.
func (e *Event) Line() Line {
	line := Line{
		ID: e.ID.Hex(), Type: e.Type, TS: e.At.UnixMilli(), VisitorID: e.VisitorID, SessionID: e.SessionID,
		Path: e.Path, Title: e.Title, Target: e.Target, Referrer: e.ReferrerHost, UTM: e.UTM, ClickID: e.ClickID,
		ShareToken: e.ShareToken, ParentShareToken: e.ParentShareToken,
		ConsentTier: e.ConsentTier, PersonID: e.PersonID, AccountID: e.AccountID, Country: e.Country,
		Device: string(e.Agent.Device), IsBot: e.Agent.IsBot, BotKind: e.Agent.BotKind, BotName: e.Agent.BotName,
		BotPurpose: string(e.Agent.Purpose), ClockSkewed: e.ClockSkewed, FromLog: e.FromLog,
		Host: e.Host, Words: e.Words, Status: e.Status, Region: e.Region, Language: e.Language,
		Browser: e.Agent.Browser, OS: e.Agent.OS,
		Page: append(jsontext.Value(nil), e.Page...), Props: append(jsontext.Value(nil), e.Props...),
		Name: e.Name, Value: float64(e.ValueCents) / 100,
	}
	switch e.Type {
	case ReadDepth:
		line.Depth = &e.Depth
	case EngagedTime:
		line.EngagedMs = &e.EngagedMs
	}
	return line
}

// EncodeForSubject writes e as dogear export does, but for the visitor id, which
// is the credential for erasure, and the event id, which is a hash of it.
func (e *Event) EncodeForSubject(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, struct {
		Line
		ID        string `json:"id,omitzero"`
		VisitorID string `json:"visitorId,omitzero"`
	}{Line: e.Line()})
}
