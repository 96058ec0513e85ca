package server

import (
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/dogear/dogear/internal/fault"
)

// failure is the body of a refusal on the REST routes.
type failure struct {
	Success bool   `json:"success"`
	Error   string `json:"error"`
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

func writeFailure(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, failure{Error: message})
}

func retryAfter(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
}

// statusOf is the one place where errors become statuses.
func statusOf(err error) int {
	switch fault.CodeOf(err) {
	case fault.CodeInvalid:
		return http.StatusBadRequest
	case fault.CodeForbidden:
		return http.StatusForbidden
	case fault.CodeNotFound:
		return http.StatusNotFound
	case fault.CodeConflict:
		return http.StatusConflict
	}
	return http.StatusServiceUnavailable
}

// writeError shows a fault to the caller. Any other error is logged and masked.
func (s *Server) writeError(w http.ResponseWriter, r *http.Request, err error) {
	message := err.Error()
	if fault.CodeOf(err) == "" {
		s.config.Logger.ErrorContext(r.Context(), "request failed", "route", r.Pattern, "error", err)
		message = "the server could not do this; try again, and see its log"
	}
	writeFailure(w, statusOf(err), message)
}
