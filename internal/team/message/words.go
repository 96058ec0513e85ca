package message

import (
	"fmt"
	"math"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	printing "golang.org/x/text/message"

	"github.com/dogear/dogear/internal/workspace/site"
)

const maxLabelRunes = 120

var english = printing.NewPrinter(language.English)

// Count writes a number to the nearest whole, with its thousands apart.
func Count[Number int | int64 | float64](n Number) string {
	return english.Sprintf("%d", int64(math.Round(float64(n))))
}

// Plural writes a count with its noun.
func Plural[Number int | int64 | float64](n Number, noun string) string {
	switch {
	case Count(n) == "1":
	case strings.HasSuffix(noun, "sh"):
		noun += "es"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent writes a fraction as the dashboard does: only none is 0%, and only all is 100%.
func Percent(fraction float64) string {
	switch whole := math.Round(fraction * 100); {
	case fraction > 0 && fraction < 0.01:
		return "<1%"
	case fraction < 1:
		return fmt.Sprintf("%.0f%%", min(99, whole))
	default:
		return Count(whole) + "%"
	}
}

// Money writes an amount with the code of its currency.
func Money(amount float64, currency string) string {
	return strings.TrimSuffix(english.Sprintf("%.2f", amount), ".00") + " " + currency
}

// Label fits a stranger's text for a sentence: it is short, on one line, and cannot turn the words after it around.
func Label(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " "))
	if len(runes) > maxLabelRunes {
		return string(runes[:maxLabelRunes-1]) + "…"
	}
	return string(runes)
}

// PageRow returns a row for a page, under its title if it has one. Anyone can send a host, so only the site's own origins are linked to.
func PageRow(s *site.Site, host, path, title string) *Row {
	row := &Row{Label: Label(title), Key: path, Host: host}
	if row.Label == "" {
		row.Label = Label(host + path)
	}
	for _, origin := range s.Origins {
		if u, err := url.Parse(origin + path); err == nil && strings.HasPrefix(path, "/") && strings.HasPrefix(origin, "http") &&
			(host == "" || u.Hostname() == host) {
			row.URL = u.String()
			break
		}
	}
	return row
}
