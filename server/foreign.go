package server

import (
	"net/http"
	"net/netip"
	"strings"

	"github.com/dogear/dogear/internal/collect/clientaddr"
	"github.com/dogear/dogear/internal/engagement/foreign"
	"github.com/dogear/dogear/internal/engagement/ingest"
)

// mountForeign serves the routes of Plausible's and Umami's senders, with the status that each expects.
func (s *Server) mountForeign(limiter *clientaddr.Limiter) {
	mount := func(path string, format foreign.Format, status int) {
		s.mountSenders(path, limiter, func(r *http.Request, request *ingest.Request) (ingest.Result, error) {
			request.BelieveAddr(statedReader(r))
			return ingest.Result{}, s.collector.CollectForeign(r.Context(), request, format)
		}, func(w http.ResponseWriter, _ ingest.Result) { writeJSON(w, status, struct{}{}) })
	}
	mount("/api/event", foreign.Plausible, http.StatusAccepted)
	mount("/api/send", foreign.Umami, http.StatusOK)
}

// statedReader returns the first public address that a sender forwards for. It names a visitor, and never decides a rate limit.
func statedReader(r *http.Request) netip.Addr {
	for _, header := range []string{"X-Plausible-Ip", "X-Forwarded-For"} {
		for hop := range strings.SplitSeq(r.Header.Get(header), ",") {
			if addr := clientaddr.Parse(hop); addr.IsGlobalUnicast() && !addr.IsPrivate() {
				return addr
			}
		}
	}
	return netip.Addr{}
}
