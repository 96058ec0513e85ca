package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
)

type toolRule struct {
	least rank
	// arguments is JSON, in which SLUG stands for a site.
	arguments string
}

// toolRules has every tool of MCP.
var toolRules = map[string]toolRule{
	"list_sites":   {anyLink, `{}`},
	"describe":     {anyLink, `{"site": "SLUG"}`},
	"explore":      {anyLink, `{"site": "SLUG", "period": "today"}`},
	"funnel":       {anyLink, `{"site": "SLUG", "period": "today", "steps": [{"where": []}, {"where": []}]}`},
	"influence":    {wholeLink, `{"site": "SLUG", "period": "today"}`},
	"share_chains": {wholeLink, `{"site": "SLUG", "period": "today"}`},
	"brief":        {viewer, `{"site": "SLUG"}`},
}

func (g guarded) callMCP(t *testing.T, method, params, header string) dogeartest.Reply {
	return g.Request(t, http.MethodPost, "/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "`+method+`", "params": `+params+`}`,
		header, "Content-Type: application/json", "Accept: application/json, text/event-stream", "Mcp-Protocol-Version: 2025-06-18")
}

func (g guarded) checkTools(t *testing.T) {
	var listed struct {
		Result struct {
			Tools []struct {
				Name        string
				Annotations struct{ ReadOnlyHint bool }
			}
		}
	}
	if err := json.Unmarshal([]byte(g.callMCP(t, "tools/list", "{}", g.readers["the admin token"].header).Body), &listed); err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range listed.Result.Tools {
		if names = append(names, tool.Name); !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s does not say that it only reads", tool.Name)
		}
	}
	expectEntries(t, "toolRules", toolRules, names)

	link := g.readers["a link to the site"].header
	batch := g.Request(t, http.MethodPost, "/mcp", ` [{"jsonrpc": "2.0", "id": 1, "method": "ping"}]`,
		link, "Content-Type: application/json", "Accept: application/json, text/event-stream")
	expectReply(t, "a batch", batch, http.StatusBadRequest, "no batch")
	expectReply(t, "null arguments", g.callMCP(t, "tools/call", `{"name": "explore", "arguments": null}`, link), http.StatusOK, "site")

	for name, rule := range toolRules {
		call := func(slug, header string) dogeartest.Reply {
			return g.callMCP(t, "tools/call", `{"name": "`+name+`", "arguments": `+strings.ReplaceAll(rule.arguments, "SLUG", slug)+`}`, header)
		}
		for who, caller := range g.readers {
			reply := call("granted", caller.header)
			if strings.HasPrefix(caller.header, "Cookie:") {
				expectReply(t, who+" calls "+name, reply, http.StatusUnauthorized, "")
				continue
			}
			expectReply(t, who+" calls "+name, reply, http.StatusOK, map[bool]string{true: "does not show", false: "structuredContent"}[caller.rank < rule.least])
			hidden, absent := call(hiddenSite, caller.header).Body, call("absent", caller.header).Body
			if caller.rank < admin && (strings.ReplaceAll(hidden, hiddenSite, "absent") != absent || strings.Contains(absent, hiddenSite)) {
				t.Errorf("%s learns of the site by %s: %.300s", who, name, hidden)
			}
		}
	}
}
