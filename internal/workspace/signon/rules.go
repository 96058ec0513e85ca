package signon

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/workspace/account"
)

// Rule lets those of one email domain, or of one group, join.
type Rule struct {
	domain, group string
	grant         account.Grant
}

// ParseRules reads rules such as "@example.com=viewer:blog:docs" and "analytics-admins=admin".
func ParseRules(texts []string) (rules []Rule, err error) {
	for _, text := range texts {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		// A group's name may hold any character, and a role and its sites hold no "=".
		at := strings.LastIndex(text, "=")
		who, parts := strings.TrimSpace(text[:max(at, 0)]), strings.Split(strings.ReplaceAll(text[at+1:], " ", ""), ":")
		rule := Rule{group: who, grant: account.Grant{Role: account.Role(strings.ToUpper(parts[0])), Sites: parts[1:]}}
		if domain, isDomain := strings.CutPrefix(who, "@"); isDomain {
			rule.domain, rule.group = strings.ToLower(domain), ""
		}
		switch role := rule.grant.Role; {
		case rule.domain+rule.group == "", !slices.Contains([]account.Role{account.Admin, account.Editor, account.Viewer}, role):
			return nil, fmt.Errorf("%.80q is not like @example.com=viewer:SITE or GROUP=admin, with the role viewer, editor or admin", text)
		case role == account.Admin && len(rule.grant.Sites) > 0:
			return nil, fmt.Errorf("%.80q: an admin has every site, so name none", text)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// grantFor returns that of the first rule which fits, or nil. A domain does not cover its subdomains.
func grantFor(rules []Rule, email string, groups []string) *account.Grant {
	for _, rule := range rules {
		ofDomain := rule.domain != "" && strings.HasSuffix(strings.ToLower(email), "@"+rule.domain)
		if ofDomain || rule.group != "" && slices.Contains(groups, rule.group) {
			return &rule.grant
		}
	}
	return nil
}
