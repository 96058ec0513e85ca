package server

import (
	"context"
	_ "embed"
	"html/template"
	"net/http"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/team/subscription"
)

var (
	//go:embed unsubscribe.html
	unsubscribeSource   string
	unsubscribeTemplate = template.Must(template.New("unsubscribe").Parse(unsubscribeSource))
)

// MountUnsubscribe serves the address that each mail carries. A GET only asks, since
// scanners follow a mail's links. The POST is the form's, and that of RFC 8058.
func (s *Server) MountUnsubscribe(subscriptions *subscription.Service) {
	for method, act := range map[string]func(context.Context, string) (*subscription.Recipient, error){
		http.MethodGet: subscriptions.Recipient, http.MethodPost: subscriptions.Unsubscribe,
	} {
		s.mux.HandleFunc(method+" "+subscription.UnsubscribeRoute+"{token}", func(w http.ResponseWriter, r *http.Request) {
			recipient, err := act(r.Context(), r.PathValue("token"))
			status := http.StatusOK
			if fault.CodeOf(err) == fault.CodeNotFound {
				status = http.StatusNotFound
			} else if err != nil {
				s.writeError(w, r, err)
				return
			}
			writePage(w, status, unsubscribeTemplate, map[string]any{"Subscription": recipient})
		})
	}
}
