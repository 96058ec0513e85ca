package server

import (
	"net/http"
	"slices"
)

// allowAPIOrigin lets the page that sent r read the reply, if its origin is listed. It never allows credentials.
func (s *Server) allowAPIOrigin(w http.ResponseWriter, r *http.Request) (listed bool) {
	origin := r.Header.Get("Origin")
	w.Header().Add("Vary", "Origin")
	if listed = slices.Contains(s.config.APIOrigins, origin); listed {
		w.Header().Set("Access-Control-Allow-Origin", origin)
		w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
	}
	return listed
}

// forAPIOrigins needs no rule on cookies: caller refuses a sign-in from any other origin.
func (s *Server) forAPIOrigins(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.allowAPIOrigin(w, r)
		next.ServeHTTP(w, r)
	}
}

func (s *Server) apiPreflight(w http.ResponseWriter, r *http.Request) {
	if !s.allowAPIOrigin(w, r) {
		writeAPIError(w, http.StatusForbidden, "Origin: not one of DOGEAR_API_ORIGINS")
		return
	}
	w.Header().Set("Access-Control-Allow-Methods", http.MethodPost)
	w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
	w.Header().Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
}
