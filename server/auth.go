package server

import (
	"errors"
	"net/http"
	"strings"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/account"
)

var errOtherOrigin = fault.Forbidden("this came from a page on another origin, and only Dogear's own pages may sign in or use a sign-in")

// bearer returns r's token, and whether its Authorization is of the scheme that has one.
func bearer(r *http.Request) (token string, sent bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return strings.TrimSpace(token), true
}

func bearerToken(r *http.Request) string {
	token, _ := bearer(r)
	return token
}

// caller finds out who sent r. A request that bears a token is judged by that alone.
func (s *Server) caller(r *http.Request) (access.Principal, error) {
	token, signIn := bearerToken(r), s.signInOf(r)
	switch {
	case s.adminToken.Matches(token):
		return access.Principal{Admin: true}, nil
	case s.links != nil && sharedlink.IsToken(token):
		return s.links.Bearer(r.Context(), token)
	case token != "":
		return s.accounts.Bearer(r.Context(), token)
	case signIn == "":
		return access.Principal{}, account.ErrAnonymous
	// SameSite is not enough: a sibling such as www.example.com gets the cookie sent.
	case s.origins.Check(r) != nil:
		return access.Principal{}, errOtherOrigin
	}
	return s.accounts.SignedIn(r.Context(), signIn)
}

// guard lets through the known callers whom allow does not refuse, with their
// principal in the context. refuse answers the others.
func (s *Server) guard(next http.Handler, allow func(access.Principal) error, refuse refuser) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// In a frame, a sibling origin's page could get a signed-in user to click for it.
		w.Header().Set("X-Frame-Options", "DENY")
		principal, err := s.caller(r)
		if err == nil {
			err = allow(principal)
		}
		switch {
		case errors.Is(err, account.ErrAnonymous) || errors.Is(err, sharedlink.ErrLocked) || fault.CodeOf(err) != "":
			refuse(w, r, err)
		case err != nil:
			s.writeError(w, r, err)
		default:
			if client := s.client(r); forwardedByStranger(r, client) {
				principal.UntrustedProxy = client.Addr
			}
			next.ServeHTTP(w, r.WithContext(access.With(r.Context(), principal)))
		}
	})
}

// refuser answers a caller who is unknown, or not allowed in.
type refuser func(w http.ResponseWriter, r *http.Request, cause error)

func refuseInJSON(w http.ResponseWriter, _ *http.Request, cause error) {
	if errors.Is(cause, sharedlink.ErrLocked) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		locked := map[string]any{"message": cause.Error(), "extensions": map[string]string{"code": "PASSWORD_NEEDED"}}
		writeJSON(w, http.StatusUnauthorized, map[string]any{"errors": []any{locked}})
		return
	}
	if !errors.Is(cause, account.ErrAnonymous) {
		writeAPIError(w, statusOf(cause), cause.Error())
		return
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	writeAPIError(w, http.StatusUnauthorized, "sign in, or send a valid token as Authorization: Bearer TOKEN")
}

// authenticated lets only known callers through.
func (s *Server) authenticated(next http.Handler) http.Handler {
	return s.guard(next, func(access.Principal) error { return nil }, refuseInJSON)
}

// withoutCookies leaves a request only its token to be known by.
func withoutCookies(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Cookie")
		next.ServeHTTP(w, r)
	}
}

// adminOnly lets only admins through. Any other browser that opens the page is sent to the
// dashboard, which asks for a sign-in, and then leads to the job UI or says who may open it.
func (s *Server) adminOnly(next http.Handler) http.Handler {
	return s.guard(next, access.Principal.RequireAdmin, func(w http.ResponseWriter, r *http.Request, cause error) {
		if r.Method == http.MethodGet && bearerToken(r) == "" && strings.HasPrefix(r.Header.Get("Accept"), "text/html") {
			http.Redirect(w, r, s.link("/?next=jobs"), http.StatusSeeOther)
			return
		}
		refuseInJSON(w, r, cause)
	})
}

// adminTokenOnly is adminOnly for a route that is for programs, and so takes no sign-in.
func (s *Server) adminTokenOnly(next http.Handler) http.Handler {
	return s.guard(next, func(p access.Principal) error {
		if p.User != nil {
			return fault.Forbidden("this needs an admin's API token, as Authorization: Bearer TOKEN")
		}
		return p.RequireAdmin()
	}, refuseInJSON)
}
