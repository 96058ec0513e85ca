package explore

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/event"
)

// Dimensions is the registry, in the order of menus. A new entry needs only its value in the
// schema's enum: the retained events are folded again, and the API, dashboard and day totals follow.
var Dimensions = []*Dimension{
	{
		Name: "HOUR", Label: "Hour", Kind: OfTime, sequential: true, expires: true,
		Description: "The hour in the site's time zone, such as `2026-01-31T09:00+01:00`.",
		value:       func(r *Row) string { return r.hour },
	},
	{
		Name: "DAY", Label: "Day", Kind: OfTime, sequential: true,
		Description: "The day in the site's time zone, such as `2026-01-31`.",
		value:       func(r *Row) string { return r.hour[:len(time.DateOnly)] },
	},
	{
		Name: "WEEK", Label: "Week", Kind: OfTime, sequential: true,
		Description: "The date of the week's Monday.",
		from:        "DAY",
		derive:      ofDate(func(day time.Time) string { return day.AddDate(0, 0, 1-weekday(day)).Format(time.DateOnly) }),
	},
	{
		Name: "MONTH", Label: "Month", Kind: OfTime, sequential: true,
		Description: "The month, such as `2026-01`.",
		from:        "DAY",
		derive:      ofDate(func(day time.Time) string { return day.Format("2006-01") }),
	},
	{
		Name: "WEEKDAY", Label: "Weekday", Kind: OfTime,
		Description: "From `1`, which is Monday, to `7`.",
		from:        "DAY",
		derive:      ofDate(func(day time.Time) string { return strconv.Itoa(weekday(day)) }),
	},
	{
		Name: "HOUR_OF_DAY", Label: "Hour of the day", Kind: OfTime, expires: true,
		Description: "From `00` to `23`.",
		from:        "HOUR",
		derive:      func(_ *catalog, hour string) []string { return []string{hour[len("2026-01-31T"):][:2]} },
	},

	{
		Name: Page, Label: "Page", Kind: OfPage, IsPath: true,
		Description: "The page's path.",
		value:       func(r *Row) string { return r.Path },
	},
	{
		Name: Host, Label: "Host", Kind: OfPage,
		Description: "The page's host, in lower case.",
		value:       func(r *Row) string { return r.Host },
	},
	{
		Name: ContentType, Label: "Content type", Kind: OfPage,
		Description: "The page's type, by the site's current rules.",
		from:        Page,
		derive: func(s *catalog, path string) []string {
			contentType, _ := s.ContentRules.Classify(path)
			return []string{contentType}
		},
	},
	{
		Name: "AUTHOR", Label: "Author", Kind: OfPage, several: true,
		Description: "Each of the page's authors, as the latest pageview with a `page` gave them.",
		from:        Address,
		derive:      ofPage(func(p *event.Page, _ *time.Location) []string { return p.Authors }),
	},
	{
		Name: "SECTION", Label: "Section", Kind: OfPage,
		Description: "The page's section, likewise.",
		from:        Address,
		derive:      ofPage(func(p *event.Page, _ *time.Location) []string { return []string{p.Section} }),
	},
	{
		Name: "TOPIC", Label: "Topic", Kind: OfPage, several: true,
		Description: "Each of the page's topics, likewise.",
		from:        Address,
		derive:      ofPage(func(p *event.Page, _ *time.Location) []string { return p.Topics }),
	},
	{
		Name: "PUBLISHED", Label: "Published", Kind: OfPage,
		Description: "The day on which the page was published, in the site's time zone.",
		from:        Address,
		derive:      ofPage(publishedDay),
	},

	{
		Name: "READ", Label: "Reading", Kind: OfView,
		Description: "How far the view was really read: `finished`, `read` or `glanced`.",
		value:       func(r *Row) string { return string(r.reading()) },
	},
	{
		Name: "STATUS", Label: "Status", Kind: OfView,
		Description: "The page's HTTP status: `200`, unless the pageview gave another.",
		value:       func(r *Row) string { return strconv.Itoa(r.status()) },
	},
	{
		Name: "PREVIOUS_PAGE", Label: "Previous page", Kind: OfView, IsPath: true, TellsOfOthers: true,
		Description: "The path of the session's pageview before this one; empty if there is none.",
		value:       func(r *Row) string { return r.previousPath },
	},
	{
		Name: "NEXT_PAGE", Label: "Next page", Kind: OfView, IsPath: true, TellsOfOthers: true,
		Description: "The path of the session's pageview after this one; empty if there is none.",
		value:       func(r *Row) string { return r.nextPath },
	},

	{
		Name: Channel, Label: "Channel", Kind: OfSession,
		Description: "How the session arrived: a name of the enum `Channel`.",
		value:       func(r *Row) string { return string(r.session.channel) },
	},
	{
		Name: Source, Label: "Source", Kind: OfSession,
		Description: "The place that the session came from, under one name whether it came as a referrer, an app or a tag.",
		value:       func(r *Row) string { return r.session.source },
	},
	{
		Name: "MEDIUM", Label: "Medium", Kind: OfSession,
		Description: "`paid`, `email`, `social`, `search`, `ai`, `referral`, `none`, or another `utm_medium` in lower case.",
		value:       func(r *Row) string { return r.session.medium },
	},
	{
		Name: "REFERRER", Label: "Referrer", Kind: OfSession,
		Description: "The host of the referrer of the session's first pageview.",
		value:       func(r *Row) string { return r.session.entry.ReferrerHost },
	},
	{
		Name: Campaign, Label: "Campaign", Kind: OfSession,
		Description: "The `utm_campaign` of the session's first pageview.",
		value:       func(r *Row) string { return r.session.entry.UTM.Campaign },
	},
	{
		Name: "UTM_TERM", Label: "Campaign term", Kind: OfSession,
		Description: "The `utm_term` of the session's first pageview.",
		value:       func(r *Row) string { return r.session.entry.UTM.Term },
	},
	{
		Name: "UTM_CONTENT", Label: "Campaign content", Kind: OfSession,
		Description: "The `utm_content` of the session's first pageview.",
		value:       func(r *Row) string { return r.session.entry.UTM.Content },
	},
	{
		Name: "ENTRY_PAGE", Label: "Entry page", Kind: OfSession, IsPath: true, TellsOfOthers: true,
		Description: "The path of the session's first pageview.",
		value:       func(r *Row) string { return r.session.entry.Path },
	},
	{
		Name: "EXIT_PAGE", Label: "Exit page", Kind: OfSession, IsPath: true, TellsOfOthers: true,
		Description: "The path of the session's last pageview.",
		value:       func(r *Row) string { return r.session.exitPath },
	},
	{
		Name: content.Country, Label: "Country", Kind: OfSession,
		Description: "A two-letter code such as `DE`.",
		value:       func(r *Row) string { return r.session.first.Country },
	},
	{
		Name: "REGION", Label: "Region", Kind: OfSession,
		Description: "An ISO 3166-2 code such as `US-CA`, if the site keeps regions.",
		value:       func(r *Row) string { return r.session.first.Region },
	},
	{
		Name: content.Device, Label: "Device", Kind: OfSession,
		Description: "`desktop`, `mobile`, `tablet`, `tv` or `unknown`.",
		value:       func(r *Row) string { return string(r.session.first.Agent.Device) },
	},
	{
		Name: "BROWSER", Label: "Browser", Kind: OfSession,
		Description: "The browser's family, such as `Firefox`.",
		value:       func(r *Row) string { return r.session.first.Agent.Browser },
	},
	{
		Name: "OS", Label: "Operating system", Kind: OfSession,
		Description: "The operating system's family, such as `Android`.",
		value:       func(r *Row) string { return r.session.first.Agent.OS },
	},
	{
		Name: "LANGUAGE", Label: "Language", Kind: OfSession,
		Description: "The browser's first language, such as `de`.",
		value:       func(r *Row) string { return r.session.first.Language },
	},
	{
		Name: "LOYALTY", Label: "Loyalty", Kind: OfSession, TellsOfOthers: true,
		Description: "`new`, `returning` or `loyal`: the visitor had pageviews on 0, 1 to 3, or more of the 30 days before the session.",
		value:       func(r *Row) string { return r.session.loyalty },
	},

	{
		Name: "EVENT", Label: "Event", Kind: OfAction, alsoViews: true,
		Description: "The type of a pageview or an action, or a custom event's name.",
		value:       func(r *Row) string { return cmp.Or(r.Name, string(r.Type)) },
	},
	{
		// A site may put an order's or a member's number in one, so none outlives its event.
		Name: Property, Label: "Property", Kind: OfAction, alsoViews: true, expires: true,
		Description: "The value of the property that `property` names. An event without that property has none.",
		value:       func(r *Row) string { return string(r.Props) },
	},
	{
		Name: "TARGET", Label: "Target", Kind: OfAction,
		Description: "An action's target.",
		value:       func(r *Row) string { return r.Target },
	},
	{
		Name: Goal, Label: "Goal", Kind: OfAction, alsoViews: true, several: true,
		Description: "Each goal that a pageview or an action meets. A `form_submit` also meets the one that its target names.",
		// A scan adds the site's goals to this column: see meetGoals.
		value:  targetOf(event.FormSubmit),
		derive: func(_ *catalog, goals string) []string { return strings.Split(goals, Joint) },
	},
	{
		Name: content.CTATarget, Label: "Call to action", Kind: OfAction,
		Description: "The target of a `cta_click`.",
		value:       targetOf(event.CTAClick),
	},
	{
		Name: content.DownloadTarget, Label: "Download", Kind: OfAction,
		Description: "The target of a `download`.",
		value:       targetOf(event.Download),
	},
	{
		Name: content.OutboundTarget, Label: "Outbound link", Kind: OfAction,
		Description: "The target of an `outbound_click`.",
		value:       targetOf(event.OutboundClick),
	},
}

// Value is the dimension whose column holds an event's value in cents, since one of numbers is too narrow for that.
const Value Name = "CENTS"

// unlisted are stored, and not offered by the API.
var unlisted = []*Dimension{
	{Name: Address, Kind: OfPage, expires: true, value: func(r *Row) string { return r.Host + r.Path }},
	{Name: Value, Kind: OfAction, alsoViews: true, expires: true, value: func(r *Row) string { return strconv.FormatInt(r.ValueCents, 10) }},
}

func targetOf(only event.Type) func(*Row) string {
	return func(r *Row) string {
		if r.Type != only {
			return none
		}
		return r.Target
	}
}

func ofDate(name func(time.Time) string) func(*catalog, string) []string {
	return func(_ *catalog, date string) []string {
		day, _ := time.Parse(time.DateOnly, date) // only DAY writes these
		return []string{name(day)}
	}
}

func weekday(day time.Time) int { return (int(day.Weekday())+6)%7 + 1 }
