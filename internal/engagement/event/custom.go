package event

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/dogear/dogear/internal/classify/scrub"
	"github.com/dogear/dogear/internal/fault"
)

// Limits on what a site adds to an event.
const (
	// MaxNameBytes is for the name of an event, or of a property.
	MaxNameBytes     = 64
	MaxProps         = 20
	MaxPropTextBytes = 256
	// MaxValue is in the site's currency, either side of zero. Nine million of the largest still add up.
	MaxValue = 10_000_000_000
)

// Props are an event's properties: a JSON object of strings in order of name, or "" for none.
type Props string

// PropsOf returns those properties as events hold them.
func PropsOf(byName map[string]string) Props { return Props(encodeObject(byName)) }

// Map returns the properties by name.
func (p Props) Map() (byName map[string]string) {
	if p != "" {
		_ = json.Unmarshal([]byte(p), &byName) // only PropsOf writes these
	}
	return byName
}

// encodeObject returns the same text for equal values, and "" for an empty object.
func encodeObject(object any) string {
	encoded, _ := json.Marshal(object, json.Deterministic(true), lenient) // strings cannot fail
	if string(encoded) == "{}" {
		return ""
	}
	return string(encoded)
}

type sentProps map[string]value

func (sentProps) opensWith() jsontext.Kind { return '{' }

// scalar returns a string, a number or a boolean as text.
func (v value) scalar() (text string, ok bool) {
	if v.kind == 't' || v.kind == 'f' {
		return strconv.FormatBool(v.isTrue()), true
	}
	return v.text, v.kind == '"' || v.kind == '0'
}

// clean keeps the first in order of name, so that the sender's order makes no difference.
func (p sentProps) clean() Props {
	if len(p) == 0 {
		return ""
	}
	kept := map[string]string{}
	for _, sent := range slices.Sorted(maps.Keys(p)) {
		text, ok := p[sent].scalar()
		if name := boundedName(sent); ok && name != "" {
			if kept[name] = scrub.TextWithin(text, MaxPropTextBytes); len(kept) == MaxProps {
				break
			}
		}
	}
	return PropsOf(kept)
}

// SetProps gives a pageview or an action the properties, and an action the value, that a line with those would.
func (e *Event) SetProps(props map[string]string, amount string) {
	sent := make(sentProps, len(props))
	for name, text := range props {
		sent[name] = value{'"', text}
	}
	if e.Props = sent.clean(); e.Type.IsAction() {
		e.ValueCents = value{'"', amount}.cents()
	}
}

// boundedName returns "" for a name that is too long. Cutting it could make it another's.
func boundedName(sent string) string {
	if name := strings.TrimSpace(scrub.Text(sent)); len(name) <= MaxNameBytes {
		return name
	}
	return ""
}

func customName(v value) (string, error) {
	switch name := boundedName(v.string()); {
	case name == "":
		return "", fault.Invalid("name: must be 1 to %d bytes of text", MaxNameBytes)
	case slices.Contains(Types, Type(name)):
		return "", fault.Invalid("name: must not be that of a built-in type")
	default:
		return name, nil
	}
}

// cents takes a number, or one in a string as payment providers write it. Anything else is 0.
func (v value) cents() int64 {
	amount, err := strconv.ParseFloat(v.text, 64)
	if err != nil || !(math.Abs(amount) <= MaxValue) {
		return 0
	}
	return int64(math.Round(amount * 100))
}

// customParts returns what tells apart two events that differ only in their name, properties or value.
// It is empty for an event with none of them, whose id must stay what it has always been.
func (e *sentEvent) customParts() (parts []string) {
	if Type(e.Type.text) == Custom {
		parts = append(parts, strconv.Quote(e.Name.text))
	}
	if cents := e.Value.cents(); cents != 0 {
		parts = append(parts, strconv.FormatInt(cents, 10))
	}
	if len(e.Props.value) == 0 {
		return parts
	}
	for _, name := range slices.Sorted(maps.Keys(e.Props.value)) {
		text, _ := e.Props.value[name].scalar()
		parts = append(parts, strconv.Quote(name)+":"+strconv.Quote(text))
	}
	return parts
}
