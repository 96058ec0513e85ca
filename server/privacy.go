package server

import (
	_ "embed"
	"html/template"
	"net/http"

	"github.com/dogear/dogear/internal/aggregate"
	"github.com/dogear/dogear/internal/fault"
)

var (
	//go:embed privacy.html
	privacySource string

	privacyTemplate = template.Must(template.New("privacy").Parse(privacySource))
)

// privacyPage tells a site's readers what is counted. It needs no Redis, and no other file.
func (s *Server) privacyPage(collector *aggregate.Collector, service *aggregate.Service) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var state *aggregate.State
		of, err := collector.Site(r.Context(), r.PathValue("site"))
		if err == nil {
			state, err = service.State(r.Context(), of)
		}
		if fault.CodeOf(err) == fault.CodeNotFound {
			http.NotFound(w, r)
			return
		} else if err != nil {
			s.writeError(w, r, err)
			return
		}
		writePage(w, http.StatusOK, privacyTemplate, map[string]any{"Site": of, "State": state})
	}
}
