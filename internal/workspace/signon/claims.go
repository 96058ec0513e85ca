package signon

// claims are what a provider says of someone.
type claims map[string]any

// verifiedEmail returns "" unless the provider vouches for the address. Amazon
// Cognito says so in a string, and Microsoft Entra ID in a claim of its own.
func (c claims) verifiedEmail() string {
	email, _ := c["email"].(string)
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
