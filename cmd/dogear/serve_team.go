package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dogear/dogear/graph"
	"github.com/dogear/dogear/internal/collect/clientaddr"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/team/subscription"
	"github.com/dogear/dogear/internal/webhook"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/jobs"
	"github.com/dogear/dogear/server"
)

type teamSettings struct {
	WebhookNetworks []string `env:"DOGEAR_WEBHOOK_NETWORKS" placeholder:"RANGE" help:"The private addresses or ranges that webhooks may go to."`
	APIOrigins      []string `env:"DOGEAR_API_ORIGINS" name:"api-origins" placeholder:"ORIGIN" help:"The origins whose pages may call /graphql with a token."`
}

func (s teamSettings) webhooks() (*webhook.Sender, error) {
	allowed, err := clientaddr.ParseNetworks(s.WebhookNetworks)
	if err != nil {
		return nil, badSetting("DOGEAR_WEBHOOK_NETWORKS", err)
	}
	return webhook.NewSender(webhook.Guard(allowed), time.Now), nil
}

func (s teamSettings) apiOrigins() (origins []string, _ error) {
	for _, text := range s.APIOrigins {
		if strings.TrimSpace(text) == "" {
			continue
		}
		origin, err := site.NormaliseOrigin(text)
		if err != nil {
			return nil, badSetting("DOGEAR_API_ORIGINS", fmt.Errorf("%.80q is not an origin such as https://app.example.com", text))
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

// wireTeam is for the ways in which reports leave the dashboard: shared links, briefs and alerts.
func (n *node) wireTeam(context.Context) (part, error) {
	links := sharedlink.NewRegistry(n.pool, n.users, n.publicURL, time.Now)
	subscriptions := &subscription.Service{
		Pool: n.pool, Sites: n.sites, Segments: saved.NewSegments(n.pool), IsBehind: n.events.IsBehind,
		Briefs: brief.Writer{Reports: n.reports(), PublicURL: n.publicURL}, Mail: n.mail, Webhooks: n.webhooks, Now: time.Now,
	}
	return part{
		routes: func(s *server.Server) {
			s.MountSharedLinks(links)
			s.MountUnsubscribe(subscriptions)
		},
		api:  func(r *graph.Resolver) { r.SharedLinks, r.Subscriptions = links, subscriptions },
		jobs: jobs.Services{PlanMessages: subscriptions.Plan, SendMail: subscriptions.SendMail, SendWebhooks: subscriptions.SendWebhooks},
	}, nil
}
