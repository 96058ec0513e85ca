package main

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/workspace/signon"
	"github.com/dogear/dogear/server"
)

type signOnSettings struct {
	Issuer       string   `env:"DOGEAR_OIDC_ISSUER" name:"oidc-issuer" placeholder:"URL" help:"An OpenID Connect provider, spelled exactly as it names itself."`
	ClientID     string   `env:"DOGEAR_OIDC_CLIENT_ID" name:"oidc-client-id" placeholder:"ID" help:"Dogear's id at that provider."`
	ClientSecret string   `env:"DOGEAR_OIDC_CLIENT_SECRET" name:"oidc-client-secret" placeholder:"SECRET" help:"Its secret."`
	Join         []string `env:"DOGEAR_OIDC_JOIN" name:"oidc-join" placeholder:"RULE" help:"Who may join, and as what: @example.com=viewer:SITE, or GROUP=admin."`
	Scopes       []string `env:"DOGEAR_OIDC_SCOPES" name:"oidc-scopes" default:"openid,email" help:"What to ask the provider for."`
	GroupsClaim  string   `env:"DOGEAR_OIDC_GROUPS_CLAIM" name:"oidc-groups-claim" default:"groups" help:"The claim that lists someone's groups."`
	NoPasswords  bool     `env:"DOGEAR_NO_PASSWORDS" help:"Refuses passwords, so that users must use the provider."`
}

// provider returns nil where there is none.
func (s signOnSettings) provider(publicURL *url.URL) (provider *signon.Provider, err error) {
	config := signon.Config{
		Issuer: strings.TrimSpace(s.Issuer), ClientID: strings.TrimSpace(s.ClientID), ClientSecret: strings.TrimSpace(s.ClientSecret),
		RedirectURL: publicURL.String() + server.SignOnCallback, Scopes: strings.Fields(strings.Join(s.Scopes, " ")), GroupsClaim: s.GroupsClaim,
	}
	if config.Rules, err = signon.ParseRules(s.Join); err != nil {
		return nil, badSetting("DOGEAR_OIDC_JOIN", err)
	}
	if config.Issuer == "" {
		if s.NoPasswords || config.ClientID != "" || len(config.Rules) > 0 {
			err = badSetting("DOGEAR_OIDC_ISSUER", errors.New("is needed with DOGEAR_NO_PASSWORDS, and with the other settings of single sign-on"))
		}
		return nil, err
	}
	switch issuer, err := url.Parse(config.Issuer); {
	case err != nil || (issuer.Scheme != "https" && issuer.Scheme != "http") || issuer.Host == "" || strings.Contains(issuer.Path, "/.well-known/"):
		return nil, badSetting("DOGEAR_OIDC_ISSUER", errors.New("must be like https://accounts.example.com, with no /.well-known/ part"))
	case config.ClientID == "":
		return nil, badSetting("DOGEAR_OIDC_CLIENT_ID", errors.New("is needed with DOGEAR_OIDC_ISSUER"))
	case !slices.Contains(config.Scopes, "openid"):
		return nil, badSetting("DOGEAR_OIDC_SCOPES", errors.New("must include openid"))
	}
	return signon.NewProvider(config), nil
}
