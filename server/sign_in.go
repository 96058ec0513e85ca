package server

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/invitation"
)

const maxCredentialBytes = 8 << 10

// credentials is the body of a route under /api/auth/. Each reads the fields that it needs.
type credentials struct {
	Email           string `json:"email"`
	Password        string `json:"password"`
	Token           string `json:"token"`
	CurrentPassword string `json:"currentPassword"`
	NewPassword     string `json:"newPassword"`
}

// MountAccounts sets how callers are recognised, and serves the routes that start and end a sign-in.
func (s *Server) MountAccounts(accounts *account.Service, adminToken access.Digest) {
	s.accounts, s.adminToken, s.senders = accounts, adminToken, accounts.Senders(adminToken)
	s.mux.HandleFunc("GET /api/auth/status", s.signInStatus)
	s.mux.Handle("POST /api/auth/sign-in", s.signingIn(func(r *http.Request, c credentials) (account.SignIn, error) {
		return accounts.SignIn(r.Context(), c.Email, c.Password, s.client(r).Addr)
	}))
	s.mux.Handle("POST /api/auth/first-admin", s.signingIn(func(r *http.Request, c credentials) (account.SignIn, error) {
		return accounts.CreateFirstAdmin(r.Context(), c.Token, c.Email, c.Password)
	}))
	s.mux.Handle("POST /api/auth/password", s.signingIn(func(r *http.Request, c credentials) (account.SignIn, error) {
		principal, err := accounts.SignedIn(r.Context(), s.signInOf(r))
		if err != nil {
			return "", err
		}
		return accounts.ChangePassword(r.Context(), principal.User.Email, c.CurrentPassword, c.NewPassword, s.client(r).Addr)
	}))
	s.mux.Handle("POST /api/auth/sign-out", s.authRoute(func(w http.ResponseWriter, r *http.Request) (map[string]any, error) {
		return map[string]any{}, s.replaceSignIn(w, r, "")
	}))
	s.mux.Handle("POST /api/auth/link", s.withCredentials(func(_ http.ResponseWriter, r *http.Request, c credentials) (map[string]any, error) {
		email, err := accounts.LinkEmail(r.Context(), c.Token)
		return map[string]any{"email": email}, err
	}))
	s.mux.Handle("POST /api/auth/enter", s.signingIn(func(r *http.Request, c credentials) (account.SignIn, error) {
		return accounts.UseLink(r.Context(), c.Token, c.Password)
	}))
}

// MountResets serves the route by which a user asks for a link of their own.
func (s *Server) MountResets(invitations *invitation.Service) {
	s.mailsResets = invitations.SendsMail()
	s.mux.Handle("POST /api/auth/forgot", s.withCredentials(func(_ http.ResponseWriter, r *http.Request, c credentials) (map[string]any, error) {
		return map[string]any{}, invitations.Forgot(r.Context(), c.Email, s.client(r).Addr)
	}))
}

func (s *Server) signInStatus(w http.ResponseWriter, r *http.Request) {
	_, err := s.accounts.SignedIn(r.Context(), s.signInOf(r))
	signedIn, needsFirstAdmin := err == nil, false
	if errors.Is(err, account.ErrAnonymous) {
		needsFirstAdmin, err = s.accounts.NeedsFirstAdmin(r.Context())
	}
	if err != nil {
		s.writeError(w, r, err)
		return
	}
	writeJSON(w, http.StatusOK, map[string]bool{
		"signedIn": signedIn, "needsFirstAdmin": needsFirstAdmin,
		"passwords": !s.accounts.PasswordsOff, "signOn": s.signsOn, "mailsResets": s.mailsResets,
	})
}

// signingIn serves a route that ends the sign-in which the browser has, and gives it the one that start returns.
func (s *Server) signingIn(start func(*http.Request, credentials) (account.SignIn, error)) http.HandlerFunc {
	return s.withCredentials(func(w http.ResponseWriter, r *http.Request, c credentials) (map[string]any, error) {
		signIn, err := start(r, c)
		if err != nil {
			return nil, err
		}
		return map[string]any{}, s.replaceSignIn(w, r, signIn)
	})
}

// replaceSignIn takes "" for none.
func (s *Server) replaceSignIn(w http.ResponseWriter, r *http.Request, signIn account.SignIn) error {
	if old := s.signInOf(r); old != "" {
		if err := s.accounts.SignOut(r.Context(), old); err != nil {
			return err
		}
	}
	http.SetCookie(w, s.signInCookie(signIn))
	return nil
}

// withCredentials is authRoute for a route that has a body.
func (s *Server) withCredentials(answer func(http.ResponseWriter, *http.Request, credentials) (map[string]any, error)) http.HandlerFunc {
	return s.authRoute(func(w http.ResponseWriter, r *http.Request) (map[string]any, error) {
		var c credentials
		body, free, err := s.readBody(w, r, maxCredentialBytes)
		defer free()
		if errors.Is(err, fault.ErrBusy) {
			return nil, err
		}
		if err != nil || json.Unmarshal(body, &c) != nil {
			return nil, fault.Invalid("body: must be a JSON object of strings, within %d bytes", maxCredentialBytes)
		}
		return answer(w, r, c)
	})
}

// authRoute serves a POST under /api/auth/, which only Dogear's own pages may send. answer returns the fields of its reply.
func (s *Server) authRoute(answer func(http.ResponseWriter, *http.Request) (map[string]any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.origins.Check(r) != nil {
			s.writeError(w, r, errOtherOrigin)
			return
		}
		reply, err := answer(w, r)
		switch throttled, isThrottled := errors.AsType[*account.Throttled](err); {
		case isThrottled:
			retryAfter(w, throttled.Wait)
			writeFailure(w, http.StatusTooManyRequests, err.Error())
		case errors.Is(err, account.ErrWrongPassword):
			writeFailure(w, http.StatusUnauthorized, err.Error())
		case errors.Is(err, account.ErrAnonymous):
			writeFailure(w, http.StatusUnauthorized, "sign in first")
		case fault.FieldOf(err) != "":
			writeJSON(w, statusOf(err), map[string]any{"success": false, "error": err.Error(), "field": fault.FieldOf(err)})
		case err != nil:
			s.writeError(w, r, err)
		default:
			reply["success"] = true
			writeJSON(w, http.StatusOK, reply)
		}
	}
}
