package signon

import (
	"strings"
	"unicode"
)

// claims are what a provider says of someone.
type claims map[string]any

// verifiedEmail returns "" unless the provider vouches for the address. Amazon
// Cognito says so in a string, and Microsoft Entra ID in a claim of its own.
func (c claims) verifiedEmail() string {
	email, _ := c["email"].(string)
	// Addresses are compared in lower case, where İ and the Kelvin sign would become another person's i and k.
	if strings.ContainsFunc(email, func(r rune) bool { return r > unicode.MaxASCII && unicode.ToLower(r) <= unicode.MaxASCII }) {
		return ""
	}
	for _, name := range []string{"email_verified", "xms_edov"} {
		if c[name] == true || c[name] == "true" {
			return email
		}
	}
	return ""
}

// texts returns a claim that is a list of strings, or one string.
func (c claims) texts(name string) (texts []string) {
	list, isList := c[name].([]any)
	if !isList {
		list = []any{c[name]}
	}
	for _, item := range list {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}
