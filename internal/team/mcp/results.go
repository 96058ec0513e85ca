package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
)

const (
	// maxResultBytes is some 10,000 tokens.
	maxResultBytes = 32 << 10
	maxLabelRunes  = 300
)

// strangersFields are those of the API that can hold text which a visitor sent.
var strangersFields = []string{"key", "keys", "title", "path", "network", "label", "host", "text", "summary", "eventNames", "propertyNames"}

// marked moves each strangers' field of a result, at any depth, under "untrusted", and says what that means.
func marked(result object) object {
	mark(result)
	result["notice"] = warning
	return result
}

func mark(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			mark(item)
		}
	case object:
		untrusted := object{}
		for name, field := range value {
			if !slices.Contains(strangersFields, name) {
				mark(field)
				continue
			}
			if delete(value, name); field != nil && (field != "" || name == "key") {
				untrusted[name] = shortened(field)
			}
		}
		if len(untrusted) > 0 {
			value["untrusted"] = untrusted
		}
	}
}

func shortened(value any) any {
	switch value := value.(type) {
	case string:
		if runes := []rune(value); len(runes) > maxLabelRunes {
			return string(runes[:maxLabelRunes]) + "…"
		}
	case []any:
		for i := range value {
			value[i] = shortened(value[i])
		}
	}
	return value
}

// fit returns a result as JSON, unless it is more than a model should have to read.
func fit(result object) ([]byte, error) {
	encoded, err := json.Marshal(result)
	if len(encoded) > maxResultBytes {
		return nil, fmt.Errorf("the result is %d KiB, over the limit of %d: ask for fewer rows with `first`, or for fewer metrics",
			len(encoded)>>10, maxResultBytes>>10)
	}
	return encoded, err
}
