package signon

import (
	"fmt"
	"testing"
)

func TestTheFirstRuleThatFitsDecides(t *testing.T) {
	t.Parallel()
	rules, err := ParseRules([]string{"cn=ops=admin", " Blog team = editor: blog ", "", "@Example.com=viewer:blog:docs"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		email  string
		groups []string
		want   string
	}{
		{"a@EXAMPLE.com", nil, "&{VIEWER [blog docs]}"}, {"a@example.com", []string{"Blog team"}, "&{EDITOR [blog]}"},
		{"a@example.org", []string{"Blog team", "cn=ops"}, "&{ADMIN []}"},
		{"a@notexample.com", nil, "<nil>"}, {"a@sub.example.com", nil, "<nil>"}, {"a@example.com.evil.test", nil, "<nil>"},
		{"", []string{"", "@example.com"}, "<nil>"},
	} {
		if got := fmt.Sprint(grantFor(rules, c.email, c.groups)); got != c.want {
			t.Errorf("%s in %q: got %s, want %s", c.email, c.groups, got, c.want)
		}
	}
	for _, bad := range []string{"example.com", "=admin", "@=admin", "ops=owner", "ops=writer:blog", "ops=admin:blog"} {
		if _, err := ParseRules([]string{bad}); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}

func TestOnlyAVerifiedEmailCounts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name     string
		value    any
		verified bool
	}{
		{"email_verified", true, true}, {"email_verified", "true", true}, {"xms_edov", true, true},
		{"email_verified", false, false}, {"email_verified", "false", false}, {"email_verified", []any{true}, false}, {"other", true, false},
	} {
		if got := (claims{"email": "a@example.com", c.name: c.value}).verifiedEmail(); (got != "") != c.verified {
			t.Errorf("%s is %v: got %q", c.name, c.value, got)
		}
	}
}

func TestAnAddressThatOnlyLooksLikeAnotherIsNotTaken(t *testing.T) {
	t.Parallel()
	for email, taken := range map[string]bool{"admİn@example.com": false, "a@wi\u212ai.example": false, "Zoë@example.com": true} {
		if got := (claims{"email": email, "email_verified": true}).verifiedEmail(); (got != "") != taken {
			t.Errorf("%s: got %q", email, got)
		}
	}
}
