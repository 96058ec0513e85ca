package server

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
)

//go:embed page.css
var pageStyle string

// writePage answers with a page that needs no script and no other file. Its template gets data, and the style as .Style.
func writePage(w http.ResponseWriter, status int, page *template.Template, data map[string]any) {
	digest := sha256.Sum256([]byte(pageStyle))
	w.Header().Set("Content-Type", contentTypes[".html"])
	w.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'")
	w.Header().Set("Cache-Control", pageCaching)
	w.WriteHeader(status)
	data["Style"] = template.CSS(pageStyle)
	_ = page.Execute(w, data) // fails only if the client has gone
}
