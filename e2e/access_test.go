package e2e

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/redistest"
)

const (
	guardedPath = "/stats"
	// hiddenSite is a site that only admins may read. The other callers have "granted".
	hiddenSite = "hidden"
	apiOrigin  = "https://app.example.net"
)

// guarded is a server with every route mounted, and its callers, each as the header that they send.
type guarded struct {
	*dogeartest.Server
	database *pgtest.Database
	// strangers have no credentials that are good.
	strangers, viewers map[string]string
	signedInAdmin      string
	// writer may send beacons to "granted".
	writer string
	// readers may read "granted". viewers has those of them who are no admins.
	readers map[string]reader
}

type reader struct {
	rank   rank
	header string
}

func TestAccess(t *testing.T) {
	t.Parallel()
	database := pgtest.Plain.Migrated(t)
	provider := httptest.NewServer(http.NotFoundHandler())
	defer provider.Close()
	// The secrets end as they would in a file.
	server := dogeartest.On(database.URL, "DOGEAR_REDIS_URL="+redistest.Start(t).URL,
		"DOGEAR_ADMIN_TOKEN="+dogeartest.AdminToken+"\r\n", "DOGEAR_CRON_SECRET="+dogeartest.CronSecret+"\n",
		"DOGEAR_PUBLIC_URL=https://tools.example.com"+guardedPath, "DOGEAR_LOG_LEVEL=debug", "DOGEAR_API_ORIGINS="+apiOrigin,
		"DOGEAR_OIDC_ISSUER="+provider.URL, "DOGEAR_OIDC_CLIENT_ID=dogear").Serve(t, "--demo", "--demo-days", "1")
	server.URL += guardedPath
	server.Query(t, `mutation {
		a: createSite(input: {slug: "granted"}) { slug }
		b: createSite(input: {slug: "`+hiddenSite+`", origins: ["https://tools.example.com"]}) { slug } }`, nil)

	revokedID, revoked := apiTokenWith(t, server, "role: ADMIN")
	expectReply(t, "the token, before it is revoked", callerOf(t, server, revoked), 200, "ADMIN")
	server.Query(t, `mutation ($id: ID!) { revokeApiToken(id: $id) }`, dogeartest.Object{"id": revokedID})
	_, viewerToken := apiTokenWith(t, server, `sites: ["granted"]`)
	_, writer := apiTokenWith(t, server, `role: WRITER, sites: ["granted"]`)
	g := guarded{
		writer:   writer,
		Server:   server,
		database: database,
		strangers: map[string]string{
			"nobody": "Accept: */*", "a revoked token": revoked,
			"a link without its password": sharedLinkWith(t, server, "granted", `password: "`+userPassword+`"`).header(),
		},
		viewers:       map[string]string{},
		signedInAdmin: signedInUser(t, server, "ad@example.com", "role: ADMIN"),
	}
	_, editorToken := apiTokenWith(t, server, `role: EDITOR, sites: ["granted"]`)
	g.readers = map[string]reader{
		"a link to one country": {anyLink, sharedLinkWith(t, server, "granted", `where: [{dimension: COUNTRY, values: ["DE"]}]`).header()},
		"a link to one author":  {confinedLink, sharedLinkWith(t, server, "granted", `where: [{dimension: AUTHOR, values: ["Ann"]}]`).header()},
		"a link to the site":    {wholeLink, sharedLinkWith(t, server, "granted", "").header()},
		"a viewer":              {viewer, signedInUser(t, server, "vi@example.com", `sites: ["granted"]`)},
		"a viewer's token":      {viewer, viewerToken},
		"an editor":             {editor, signedInUser(t, server, "ed@example.com", `role: EDITOR, sites: ["granted"]`)},
		"an editor's token":     {editor, editorToken},
		"an admin":              {admin, g.signedInAdmin},
		"the admin token":       {admin, "Authorization: Bearer " + dogeartest.AdminToken},
	}
	for who, caller := range g.readers {
		if caller.rank < admin {
			g.viewers[who] = caller.header
		}
	}
	t.Run("routes", g.checkRoutes)
	t.Run("root fields", g.checkRootFields)
	t.Run("a site's fields", g.checkSiteFields)
	t.Run("tools", g.checkTools)
	t.Run("what an editor changes", g.checkEditorsChanges)
	t.Run("another origin's front end", g.checkAPIOrigin)
	t.Run("changes in the job UI", g.checkJobChanges)
}

// expectEntries fails unless table has an entry for each of names, and no other.
func expectEntries[Entry any](t *testing.T, tableName string, table map[string]Entry, names []string) {
	t.Helper()
	for _, name := range names {
		if _, listed := table[name]; !listed {
			t.Errorf("%q has no entry in %s: add one that says who may call it", name, tableName)
		}
	}
	for name := range maps.Keys(table) {
		if !slices.Contains(names, name) {
			t.Errorf("%s lists %q, which the server does not have", tableName, name)
		}
	}
}
