package server

import (
	"encoding/base64"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/signon"
)

// SignOnCallback is the route to which the provider sends a browser back.
const SignOnCallback = "/api/auth/oidc/callback"

const (
	attemptCookie   = "dogear_sign_on"
	attemptLifetime = 15 * time.Minute
)

// signOnFailures names each cause for the dashboard, which has the words for it.
var signOnFailures = map[error]string{
	signon.ErrUnreachable: "unreachable", signon.ErrState: "state", signon.ErrDenied: "denied", signon.ErrInvalid: "invalid",
	account.ErrUnverified: "unverified", account.ErrNotInvited: "uninvited", account.ErrOtherIdentity: "taken",
}

// ownPage matches a path and query that cannot lead a browser to another host, and that fit in a cookie.
var ownPage = regexp.MustCompile(`^/(?:[a-z-]+(?:/[\w.-]*)*)?(?:\?[!-~]{0,1000})?$`)

// MountSignOn serves single sign-on. `?next=` names the page of the dashboard to come back to.
func (s *Server) MountSignOn(provider *signon.Provider) {
	// Anyone can make a sign-on fail, so that must be no way to fill the log.
	s.signsOn, s.signOnWarnings = true, rate.NewLimiter(rate.Every(5*time.Second), 30)
	s.mux.HandleFunc("GET /api/auth/oidc/start", func(w http.ResponseWriter, r *http.Request) {
		attempt, address, err := provider.Begin(r.Context())
		if err != nil {
			s.failSignOn(w, r, err)
			return
		}
		kept := string(attempt)
		if next := r.URL.Query().Get("next"); ownPage.MatchString(next) {
			kept += "." + base64.RawURLEncoding.EncodeToString([]byte(next))
		}
		http.SetCookie(w, s.cookie(attemptCookie, kept, attemptLifetime))
		redirectOnce(w, r, address)
	})
	s.mux.HandleFunc("GET "+SignOnCallback, func(w http.ResponseWriter, r *http.Request) {
		attempt, encoded, _ := strings.Cut(s.cookieOf(r, attemptCookie), ".")
		http.SetCookie(w, s.cookie(attemptCookie, "", 0))
		if err := s.finishSignOn(w, r, provider, signon.Attempt(attempt)); err != nil {
			s.failSignOn(w, r, err)
			return
		}
		next, _ := base64.RawURLEncoding.DecodeString(encoded) // checked next
		if !ownPage.Match(next) {
			next = []byte("/")
		}
		redirectOnce(w, r, s.link(string(next)))
	})
}

func (s *Server) finishSignOn(w http.ResponseWriter, r *http.Request, provider *signon.Provider, attempt signon.Attempt) error {
	who, err := provider.Finish(r.Context(), attempt, r.URL.Query())
	if err != nil {
		return err
	}
	signIn, err := s.accounts.SignOn(r.Context(), who)
	if err != nil {
		return err
	}
	return s.replaceSignIn(w, r, signIn)
}

func (s *Server) failSignOn(w http.ResponseWriter, r *http.Request, cause error) {
	name := "failed"
	for known, knownName := range signOnFailures {
		if errors.Is(cause, known) {
			name = knownName
		}
	}
	if s.signOnWarnings.Allow() {
		s.config.Logger.WarnContext(r.Context(), "a single sign-on failed", "error", cause)
	}
	redirectOnce(w, r, s.link("/?sign-on="+name))
}

func redirectOnce(w http.ResponseWriter, r *http.Request, to string) {
	w.Header().Set("Cache-Control", "no-store")
	http.Redirect(w, r, to, http.StatusSeeOther)
}
