package history

import (
	"context"
	"slices"
)

// Format is one product's export.
type Format struct {
	// Name is the value of --format.
	Name    string
	Product string
	// Help tells a user which file to bring.
	Help string
	// TakesURL lets the command name a database in place of a file. An upload never can.
	TakesURL bool
	Read     func(ctx context.Context, in *Input, to *Sink) error
	// routesByFragment says that the product keeps a page's fragment only if that is a route.
	routesByFragment bool
}

// Formats lists them in the order of menus.
var Formats = []*Format{plausible, ga4, umami, goatCounter, jsonLines}

// FormatNamed returns a format, or nil.
func FormatNamed(name string) *Format {
	if i := slices.IndexFunc(Formats, func(f *Format) bool { return f.Name == name }); i >= 0 {
		return Formats[i]
	}
	return nil
}

// FormatNames returns the name of each format.
func FormatNames() (names []string) {
	for _, f := range Formats {
		names = append(names, f.Name)
	}
	return names
}

// ProductOf returns the product of a format, or the format's name if it is not in Formats.
func ProductOf(name string) string {
	if format := FormatNamed(name); format != nil {
		return format.Product
	}
	return name
}
