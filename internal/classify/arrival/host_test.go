package arrival

import (
	"strings"
	"testing"
)

var hosts = map[string]string{
	"https://www.Example.com/a?b#c":            "www.example.com",
	" HTTPS://user:p%zz@w@example.com.:8443/ ": "example.com",
	"https://example.com/100%":                 "example.com",
	"https://example.com?a=b@other.test":       "example.com",
	`https://example.com\@other.test`:          "example.com",
	"//example.com/a":                          "example.com",
	"Example.COM":                              "example.com",
	"example.com:8080/a?u=http://other.test":   "example.com",
	"my_host.example.com":                      "my_host.example.com",
	"r3---sn.example.com":                      "r3---sn.example.com",
	"https://Bücher.example/":                  "xn--bcher-kva.example",
	"android-app://com.Slack/":                 "com.slack",
	"http://203.0.113.9:80/":                   "203.0.113.9",
	"http://[2001:DB8::1]:80/":                 "2001:db8::1",

	"https://example.com/" + strings.Repeat("a", 1<<16): "example.com",
	"https://" + strings.Repeat("a.", 127) + "com":      "",
	"https://" + strings.Repeat("a", 1<<16) + "@b.test": "",

	"": "", "-": "", "/blog/post": "", "about:blank": "", "file:///etc/hosts": "", "https://": "", "https:": "", "https:/a": "",
	"mailto:jane@example.com": "", "jane@example.com": "", "two words": "", "a..b": "", "a\x00b": "", "a\xffb": "", "<b>": "",
}

func TestReferrerHost(t *testing.T) {
	t.Parallel()
	for referrer, want := range hosts {
		if got := ReferrerHost(referrer); got != want {
			t.Errorf("ReferrerHost(%.80q) = %q, want %q", referrer, got, want)
		}
	}
}

func FuzzReferrerHost(f *testing.F) {
	for referrer := range hosts {
		f.Add(referrer[:min(len(referrer), 300)])
	}
	f.Fuzz(func(t *testing.T, referrer string) {
		host := ReferrerHost(referrer)
		if len(host) > maxHostLength || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.:_-") != "" {
			t.Errorf("ReferrerHost(%q) = %q", referrer, host)
		}
		// A leading space takes it off the path of plain hosts.
		if spaced := ReferrerHost(" " + referrer); spaced != host {
			t.Errorf("ReferrerHost(%q) = %q, but %q after a space", referrer, host, spaced)
		}
		if again := ReferrerHost(host); again != host {
			t.Errorf("ReferrerHost(%q) = %q, but that gives %q", referrer, host, again)
		}
	})
}
