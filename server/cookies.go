package server

import (
	"cmp"
	"net/http"
	"time"

	"github.com/dogear/dogear/internal/workspace/account"
)

const signInCookie = "dogear_sign_in"

// cookie returns one that only Dogear's own routes can read, or for the value "" the one that clears it.
func (s *Server) cookie(name, value string, lifetime time.Duration) *http.Cookie {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: cmp.Or(s.link(""), "/"), MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.config.PublicURL.Scheme == "https",
	}
	// A browser lets no sibling host plant a __Host- cookie, but allows one only on the path /.
	if cookie.Secure && cookie.Path == "/" {
		cookie.Name = "__Host-" + cookie.Name
	} else if cookie.Secure {
		cookie.Name = "__Secure-" + cookie.Name
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	return cookie
}

// cookieOf returns "" if r has no such cookie.
func (s *Server) cookieOf(r *http.Request, name string) string {
	cookie, err := r.Cookie(s.cookie(name, "", 0).Name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (s *Server) signInCookie(signIn account.SignIn) *http.Cookie {
	return s.cookie(signInCookie, string(signIn), account.SignInLifetime)
}

func (s *Server) signInOf(r *http.Request) account.SignIn {
	return account.SignIn(s.cookieOf(r, signInCookie))
}
