package arrival

import (
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

const (
	maxHostLength = 253
	// maxPrefixLength bounds the scheme, credentials, host and port together.
	maxPrefixLength = 2048
)

var (
	// authority stops before the path, so that a bad escape there costs nothing.
	authority = regexp.MustCompile(`^(?:([A-Za-z][A-Za-z0-9+.-]*:)?(//))?([^/\\?#]*)`)
	hostName  = regexp.MustCompile(`^[a-z0-9_][a-z0-9_-]*(?:\.[a-z0-9_-]+)*$`)
	// toASCII maps names as browsers do, which allow underscores and any hyphens.
	toASCII = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// ReferrerHost reduces a URL or a bare host to its host: in lower-case ASCII, with
// no port, credentials, brackets or trailing dot, and at most 253 bytes long. An
// android-app:// URL gives the package name, and a host of Google Translate the one that
// it stands for. The result is empty if there is no usable host, and is its own ReferrerHost.
func ReferrerHost(referrer string) string {
	if host, ok := plainHost(referrer); ok {
		return strings.Clone(host)
	}
	return anyHost(referrer)
}

// plainHost is the common case, which every event meets up to three times: a host that is already
// in its final form, alone or after http:// or https://. It gives what anyHost would.
func plainHost(referrer string) (host string, ok bool) {
	host = strings.TrimPrefix(referrer, "https://")
	if len(host) == len(referrer) {
		host = strings.TrimPrefix(referrer, "http://")
	}
	host, _, _ = strings.Cut(host, "/")
	for i := range len(host) {
		if c := host[i]; (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' && c != '.' {
			return "", false
		}
	}
	if host == "" {
		return "", referrer == ""
	}
	return host, len(host) <= maxHostLength && host[0] != '.' && host[0] != '-' && !strings.HasSuffix(host, ".") &&
		!strings.Contains(host, "..") && !strings.Contains(host, "xn--") && !strings.HasSuffix(host, ".translate.goog")
}

func anyHost(referrer string) string {
	referrer = strings.TrimSpace(referrer)
	parts := authority.FindStringSubmatch(referrer[:min(len(referrer), maxPrefixLength)])
	isURL, host := parts[2] != "", parts[3]
	// Outside a URL, an @ marks a mail address rather than credentials.
	if len(parts[0]) == maxPrefixLength || !isURL && strings.Contains(host, "@") {
		return ""
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.WithZone("").String()
	}
	u, err := url.Parse("//" + host[strings.LastIndexByte(host, '@')+1:])
	if err != nil || u.Port() == "" && strings.HasSuffix(host, ":") && !isURL {
		return ""
	}
	if addr, err := netip.ParseAddr(u.Hostname()); err == nil {
		return addr.WithZone("").String()
	}
	// ToValidUTF8 makes broken bytes into a character that the mapping refuses.
	host, err = toASCII.ToASCII(strings.ToValidUTF8(u.Hostname(), "\uFFFD"))
	host = strings.TrimSuffix(host, ".")
	if err != nil || len(host) > maxHostLength || !hostName.MatchString(host) {
		return ""
	}
	for original := host; original != ""; original = TranslatedHost(host) {
		host = original
	}
	return strings.Clone(host)
}

// IsUnder reports whether host is one of domains, or a subdomain of one. As with a site's own hosts,
// a domain's leading www. is ignored.
func IsUnder(host string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool {
		rest, ok := strings.CutSuffix(host, strings.TrimPrefix(domain, "www."))
		return ok && (rest == "" || strings.HasSuffix(rest, "."))
	})
}

// findDomain finds the longest key that is host or a parent domain of it. The
// subdomain is what comes before that key, without the dot.
func findDomain[V any](domains map[string]V, host string) (value V, subdomain string, ok bool) {
	for rest, more := host, true; more; _, rest, more = strings.Cut(rest, ".") {
		if value, ok = domains[rest]; ok {
			return value, strings.TrimSuffix(host[:len(host)-len(rest)], "."), true
		}
	}
	return value, "", false
}

// byMember turns names with space-separated members into a map from member to name.
func byMember(groups map[string]string) map[string]string {
	names := make(map[string]string)
	for name, members := range groups {
		for member := range strings.FieldsSeq(members) {
			names[member] = name
		}
	}
	return names
}

// isSideService reports whether a subdomain of a search engine or an assistant
// holds something else of that company's: its mail, help pages or blog.
func isSideService(subdomain string) bool {
	for label := range strings.SplitSeq(subdomain, ".") {
		switch label {
		case "mail", "webmail", "docs", "drive", "account", "accounts", "login", "help", "support", "blog", "blogs",
			"community", "forum", "status", "ads", "about", "careers", "developer", "developers", "platform", "console":
			return true
		}
	}
	return false
}
