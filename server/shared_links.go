package server

import (
	"errors"
	"net/http"
	"time"

	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/account"
)

// MountSharedLinks lets a link's token into the API, and serves its page, which is the dashboard's under a policy of its own.
func (s *Server) MountSharedLinks(links *sharedlink.Registry) {
	s.links, s.linkBudget = links, sharedlink.NewBudget(time.Now)
	dashboard := s.dashboardPage()
	page := func(w http.ResponseWriter, r *http.Request) {
		origins, err := links.FrameOrigins(r.Context(), r.PathValue("page"))
		if err != nil {
			s.writeError(w, r, err)
			return
		}
		underPolicy(dashboard, dashboardPolicy(origins...))(w, r)
	}
	s.mux.HandleFunc("GET /shared/{page}", page)
	s.mux.HandleFunc("GET /shared/{page}/", page)
	s.mux.Handle("POST /api/auth/unlock", s.withCredentials(func(_ http.ResponseWriter, r *http.Request, c credentials) (map[string]any, error) {
		token, err := links.Unlock(r.Context(), c.Token, c.Password, s.client(r).Addr)
		if errors.Is(err, account.ErrWrongPassword) {
			err = fault.Invalid("password: is not this link's")
		} else if errors.Is(err, account.ErrAnonymous) {
			err = fault.Forbidden("this link is wrong, revoked or too old")
		}
		return map[string]any{"token": token}, err
	}))
}
