// Package signon owns single sign-on by OpenID Connect: the code flow, and the rules for who may join.
package signon

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/dogear/dogear/internal/fair"
	"github.com/dogear/dogear/internal/workspace/account"
)

// timeout is for all that one step asks of the provider.
const timeout = 10 * time.Second

// Why a sign-on failed. What they wrap is for the log.
var (
	ErrUnreachable = errors.New("the provider cannot be reached")
	ErrState       = errors.New("the answer is not for a sign-on that this browser began")
	ErrDenied      = errors.New("the provider did not sign the user in")
	ErrInvalid     = errors.New("the provider's answer is not valid")
)

// Config names a provider, and Dogear as its client.
type Config struct {
	Issuer, ClientID, ClientSecret, RedirectURL string
	Scopes                                      []string
	GroupsClaim                                 string
	Rules                                       []Rule
}

// Provider is asked nothing until someone signs on, so that the server starts while it is down.
type Provider struct {
	config     Config
	discovered atomic.Pointer[oidc.Provider]
	// calls keeps strangers from having the server flood the provider.
	calls fair.Turns[struct{}]
}

// NewProvider makes no connection.
func NewProvider(config Config) *Provider {
	return &Provider{config: config, calls: fair.Turns[struct{}]{Total: 4, PerKey: 4, MaxWaiting: 64}}
}

// Attempt is a secret that one browser keeps while it is at the provider. The
// state, the nonce and the PKCE verifier are made from it, so no node stores anything.
type Attempt string

func (a Attempt) derive(purpose string) string {
	sum := sha256.Sum256([]byte(purpose + " " + string(a)))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// Begin returns a new attempt, and where to send the browser.
func (p *Provider) Begin(ctx context.Context) (attempt Attempt, address string, err error) {
	attempt = Attempt(rand.Text())
	err = p.call(ctx, func(_ context.Context, _ *oidc.Provider, client *oauth2.Config) error {
		address = client.AuthCodeURL(attempt.derive("state"), oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.derive("verifier")))
		return nil
	})
	return attempt, address, err
}

// Finish returns who the provider's answer, the query that it sent the browser back with, vouches for.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, answer url.Values) (who account.Identity, err error) {
	switch {
	case attempt == "" || subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(attempt.derive("state"))) != 1:
		return who, ErrState
	case answer.Has("iss") && answer.Get("iss") != p.config.Issuer:
		return who, fmt.Errorf("%w: it came from another issuer", ErrInvalid)
	case answer.Has("error"):
		return who, fmt.Errorf("%w: %.60q", ErrDenied, answer.Get("error"))
	}
	err = p.call(ctx, func(ctx context.Context, provider *oidc.Provider, client *oauth2.Config) error {
		tokens, err := client.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(attempt.derive("verifier")))
		if refusal, answered := errors.AsType[*oauth2.RetrieveError](err); answered {
			return fmt.Errorf("%w: it refused the code, with status %d and the error %.60q", ErrInvalid, refusal.Response.StatusCode, refusal.ErrorCode)
		} else if err != nil {
			return fmt.Errorf("%w: %w", ErrUnreachable, err)
		}
		if who, err = p.identify(ctx, provider, attempt, tokens); err != nil {
			return fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		return nil
	})
	return who, err
}

func (p *Provider) identify(ctx context.Context, provider *oidc.Provider, attempt Attempt, tokens *oauth2.Token) (who account.Identity, err error) {
	raw, _ := tokens.Extra("id_token").(string)
	token, err := provider.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return who, err
	}
	var said claims
	switch err := token.Claims(&said); {
	case err != nil:
		return who, err
	case token.Nonce != attempt.derive("nonce"):
		return who, errors.New("its nonce is another's")
	case said["azp"] != nil && said["azp"] != p.config.ClientID:
		return who, errors.New("it was issued to another client")
	case token.Subject == "":
		return who, errors.New("it has no subject")
	}
	email, groups := said.verifiedEmail(), said.texts(p.config.GroupsClaim)
	// In the code flow, a provider may leave these out of the token.
	lacksGroups := groups == nil && slices.ContainsFunc(p.config.Rules, func(r Rule) bool { return r.group != "" })
	if (said["email"] == nil || lacksGroups) && provider.UserInfoEndpoint() != "" {
		more, err := userInfo(ctx, provider, tokens, token.Subject)
		if err != nil {
			return who, err
		}
		email, groups = cmp.Or(email, more.verifiedEmail()), append(groups, more.texts(p.config.GroupsClaim)...)
	}
	return account.Identity{Issuer: p.config.Issuer, Subject: token.Subject, Email: email, Newcomer: grantFor(p.config.Rules, email, groups)}, nil
}

func userInfo(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, subject string) (said claims, err error) {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, fmt.Errorf("user info: %w", err)
	}
	if info.Subject != subject {
		return nil, errors.New("its user info is another subject's")
	}
	err = info.Claims(&said)
	return said, err
}

// call runs one step, once the provider's endpoints are known.
func (p *Provider) call(ctx context.Context, step func(context.Context, *oidc.Provider, *oauth2.Config) error) error {
	ctx, cancel := context.WithTimeout(oidc.ClientContext(ctx, &http.Client{Timeout: timeout}), timeout)
	defer cancel()
	release, err := p.calls.Take(ctx, struct{}{})
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer release()
	provider := p.discovered.Load()
	if provider == nil {
		if provider, err = oidc.NewProvider(ctx, p.config.Issuer); err != nil {
			return fmt.Errorf("%w: %.300s", ErrUnreachable, err.Error())
		}
		p.discovered.Store(provider)
	}
	return step(ctx, provider, &oauth2.Config{
		ClientID: p.config.ClientID, ClientSecret: p.config.ClientSecret, RedirectURL: p.config.RedirectURL,
		Endpoint: provider.Endpoint(), Scopes: p.config.Scopes,
	})
}
