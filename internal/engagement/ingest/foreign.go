package ingest

import (
	"cmp"
	"context"
	"net/netip"
	"slices"

	"github.com/dogear/dogear/internal/collect"
	"github.com/dogear/dogear/internal/collect/clientaddr"
	"github.com/dogear/dogear/internal/collect/refusal"
	"github.com/dogear/dogear/internal/engagement/foreign"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

var errNoDailyIDs = fault.Invalid("site: needs daily ids, to take events from Plausible's or Umami's senders")

// CollectForeign stores a request in another product's format, for each site that it names. One site's
// refusal costs the others nothing, and is returned only if no site took the request.
func (c *Collector) CollectForeign(ctx context.Context, r *Request, format foreign.Format) error {
	from := refusal.Request{Mode: site.Engagement, Origin: r.Origin}
	hit, err := format(r.Body)
	if err != nil {
		c.drop(from, collect.BadEnvelope, 1, err.Error())
		return err
	}
	// Those products believe what any sender says of its reader, and their plugins count on it.
	own := *r
	own.UserAgent, own.AcceptLanguage, own.UnknownBearer = hit.Agent(r.UserAgent), cmp.Or(hit.Language, r.AcceptLanguage), false
	own.BelieveAddr(clientaddr.Parse(hit.IP))
	hit.IP, hit.UserAgent = own.Addr.String(), own.UserAgent

	var served []int32
	var refused error
	isTaken := false
	for _, rule := range hit.Sites {
		s, err := c.config.Sites.Find(context.WithoutCancel(ctx), func(list *site.List) (*site.Site, error) {
			s, err := rule(list, r.Origin)
			if err == nil && !s.DailyIDs {
				return s, errNoDailyIDs
			}
			return s, err
		})
		switch {
		case s != nil && err != nil:
			c.drop(refusal.Request{Mode: site.Engagement, Origin: r.Origin, Slug: s.Slug}, collect.BadEnvelope, 1, err.Error())
		case fault.CodeOf(err) != "":
			c.drop(from, collect.UnknownSite, 1, err.Error())
		case err != nil:
			_, err = c.lost(ctx, r, from, err, 1)
		case !slices.Contains(served, s.ID):
			served, own.Body = append(served, s.ID), hit.Beacon(s, c.config.Now())
			_, err = c.Collect(ctx, &own)
		default:
			continue
		}
		isTaken, refused = isTaken || err == nil, cmp.Or(refused, err)
	}
	if isTaken {
		return nil
	}
	return refused
}

// BelieveAddr takes the address that a sender states for its reader, if it is one. A proxy's country was that of the sender.
func (r *Request) BelieveAddr(stated netip.Addr) {
	if stated.IsValid() && stated != r.Addr {
		r.Addr, r.Country = stated, ""
	}
}
