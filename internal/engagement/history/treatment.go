package history

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/foreign"
	"github.com/dogear/dogear/internal/workspace/site"
)

// The dimensions that formats name, besides those of packages explore and content.
const (
	entryPage  explore.Name = "ENTRY_PAGE"
	exitPage   explore.Name = "EXIT_PAGE"
	source     explore.Name = "SOURCE"
	medium     explore.Name = "MEDIUM"
	referrer   explore.Name = "REFERRER"
	utmTerm    explore.Name = "UTM_TERM"
	utmContent explore.Name = "UTM_CONTENT"
	region     explore.Name = "REGION"
	browser    explore.Name = "BROWSER"
	system     explore.Name = "OS"
	language   explore.Name = "LANGUAGE"
	eventName  explore.Name = "EVENT"
)

// distinctSums count people, so those of several pages do not add up to the figure of a content type or a host.
var distinctSums = explore.SetOf(explore.Visitors, explore.Sessions, explore.Converters, explore.Bounces)

// treatment gives another product's values the spelling that Dogear gives its own.
type treatment struct {
	classifier *arrival.Classifier
	identity   content.Identity
	omitted    map[explore.Name]bool
	pages      memo[string, page]
	texts      memo[string, string]
	arrivals   memo[Visit, treatedVisit]
}

type page struct{ path, contentType string }

func treatmentOf(s *site.Site) treatment {
	return treatment{classifier: s.Classifier(), identity: s.Identity(), omitted: map[explore.Name]bool{
		browser: !s.CollectBrowser, system: !s.CollectOS, language: !s.CollectLanguage, region: !s.CollectRegion,
	}}
}

// AddNamed is Add for a total whose Value is as the other product wrote it. A page also counts for its content type.
func (s *Sink) AddNamed(of explore.Name, total explore.Total) error {
	switch {
	case s.omitted[of]:
		return nil
	case of != explore.Page && of != entryPage && of != exitPage:
		total.Value = s.spell(of, total.Value)
		return s.Add(of, &total)
	}
	p, err := s.page(total.Value)
	if err != nil {
		return err
	}
	total.Value = p.path
	if err := s.Add(of, &total); err != nil || of != explore.Page {
		return err
	}
	total.Value, total.Held = p.contentType, total.Held&^distinctSums
	return s.Add(explore.ContentType, &total)
}

// page takes a path or a whole address. An empty one is unknown.
func (s *Sink) page(sent string) (page, error) {
	if sent == "" || sent == explore.Other {
		return page{sent, sent}, nil
	}
	scheme, _, isURL := strings.Cut(sent, "://")
	if isURL && !strings.Contains(scheme, "/") || strings.HasPrefix(sent, "/") && strings.Contains(sent, "#") {
		sent = foreign.AddressOf(sent, s.format.routesByFragment).Page()
	}
	switch path, _, _ := strings.Cut(sent, "?"); {
	case !strings.HasPrefix(sent, "/"):
		return page{}, errors.New("the page must be a path that starts with /")
	case len(path) > scrub.MaxPathBytes:
		return page{}, fmt.Errorf("the page is over the limit of %d bytes", scrub.MaxPathBytes)
	case scrub.HasControl(path):
		return page{}, errors.New("the page must not hold control characters")
	}
	return s.pages.get(sent, len(sent), func() (p page) {
		p.path = strings.Clone(s.identity.Page(sent))
		p.contentType, _ = s.Site.ContentRules.Classify(p.path)
		return p
	}), nil
}

// devices has the other products' names that are not Dogear's.
var devices = map[string]useragent.Device{"laptop": useragent.Desktop, "phone": useragent.Mobile, "smart tv": useragent.TV, "smarttv": useragent.TV}

// families likewise, of browsers and operating systems.
var families = map[string]string{
	"safari (in-app)": "iOS WebView", "amazon silk": "Silk", "yabrowser": "Yandex Browser", "miui browser": "Mi Browser",
	"duckduckgo privacy browser": "DuckDuckGo", "macintosh": "macOS", "freebsd": "BSD", "openbsd": "BSD", "fedora": "Linux",
}

func (s *Sink) spell(of explore.Name, value string) string {
	if value == explore.Other {
		return value
	}
	switch of {
	case explore.Host, referrer:
		return s.texts.get("h"+value, len(value), func() string { return arrival.ReferrerHost(value) })
	case content.Country:
		return strings.Replace(event.Country(value), "ZZ", "", 1)
	case region:
		return event.Region(value, "")
	case language:
		return event.Language(value)
	case content.Device:
		if device := useragent.Device(strings.ToLower(value)); device.Valid() {
			return string(device)
		}
		return string(cmp.Or(devices[strings.ToLower(value)], useragent.Unknown))
	case browser:
		return cmp.Or(useragent.BrowserNamed(value), families[strings.ToLower(value)])
	case system:
		return cmp.Or(useragent.OSNamed(value), families[strings.ToLower(value)])
	case content.DownloadTarget, content.OutboundTarget:
		return scrub.Target(value)
	}
	return s.texts.get("t"+value, len(value), func() string { return scrub.Text(value) })
}

// Visit is what another product kept of how some sessions arrived.
type Visit struct {
	// Referrer is a host or an address.
	Referrer string
	// Place is the product's own name for where they came from, such as "Google". It counts if there is no referrer or tag.
	Place                             string
	UTMSource, UTMMedium, UTMCampaign string
}

type treatedVisit struct{ source, medium, channel, referrer string }

// AddArrival adds a total to some of SOURCE, MEDIUM, CHANNEL and REFERRER, under the values that such a visit has in Dogear.
// Without its landing page a visit cannot be DARK_SOCIAL, and counts as DIRECT.
func (s *Sink) AddArrival(v Visit, total explore.Total, to ...explore.Name) error {
	size := len(v.Referrer) + len(v.Place) + len(v.UTMSource) + len(v.UTMMedium) + len(v.UTMCampaign)
	treated := s.arrivals.get(v, size, func() treatedVisit { return s.treat(v) })
	for _, of := range to {
		switch of {
		case source:
			total.Value = treated.source
		case medium:
			total.Value = treated.medium
		case explore.Channel:
			total.Value = treated.channel
		default:
			total.Value = treated.referrer
		}
		if err := s.Add(of, &total); err != nil {
			return err
		}
	}
	return nil
}

func (t *treatment) treat(v Visit) (treated treatedVisit) {
	view := arrival.Pageview{
		ReferrerHost: arrival.ReferrerHost(v.Referrer),
		UTMSource:    scrub.Text(v.UTMSource), UTMMedium: scrub.Text(v.UTMMedium), UTMCampaign: scrub.Text(v.UTMCampaign),
	}
	named := view.ReferrerHost == "" && view.UTMSource == "" && v.Place != ""
	if named && strings.Contains(v.Place, ".") {
		view.ReferrerHost = arrival.ReferrerHost(v.Place)
		named = view.ReferrerHost == ""
	}
	channel := t.classifier.Classify(view).Channel
	if named {
		view.UTMSource = scrub.Text(v.Place)
	}
	treated.source, treated.medium = t.classifier.Origin(view)
	if named && channel == arrival.Direct {
		channel = cmp.Or(channelsByMedium[treated.medium], arrival.Referral)
	}
	treated.channel, treated.referrer = string(channel), view.ReferrerHost
	return treated
}

var channelsByMedium = map[string]arrival.Channel{arrival.MediumSearch: arrival.Search, arrival.MediumAI: arrival.AIAssistant}

// cleanName makes a file's name fit to store and show.
func cleanName(name string) string { return scrub.Text(name) }

// memoBytes is about the most that a memo holds.
const memoBytes = 8 << 20

// memo remembers results, and forgets them all when it is full.
type memo[Key comparable, Value any] struct {
	results map[Key]Value
	bytes   int
}

// get takes the bytes of the key's text.
func (m *memo[Key, Value]) get(key Key, size int, compute func() Value) Value {
	value, known := m.results[key]
	if !known {
		if m.bytes += 200 + 2*size; m.results == nil || m.bytes > memoBytes {
			m.results, m.bytes = map[Key]Value{}, 0
		}
		value = compute()
		m.results[key] = value
	}
	return value
}
