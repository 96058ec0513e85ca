package migrations

// table is a name that one of Dogear's tables has, or once had.
type table struct {
	name string
	// since is the schema version that gave the name. until is the one that dropped or renamed the table, if any.
	since, until int64
}

// tables lists each table after those that it refers to. An entry is never removed, since older backups hold its
// table: a drop sets until, and a rename also adds an entry. A test compares the list with every schema version.
var tables = []table{
	{name: "sites", since: 2},
	{name: "secrets", since: 2},
	{name: "events", since: 3},
	{name: "event_pins", since: 3},
	{name: "share_events", since: 3},
	{name: "suppressions", since: 3},
	{name: "rollup_marks", since: 4},
	{name: "rollup_states", since: 4},
	{name: "content_scopes", since: 4},
	{name: "session_pages", since: 4},
	{name: "content_days", since: 4},
	{name: "content_returns", since: 4},
	{name: "arrival_days", since: 4},
	{name: "crawler_days", since: 4},
	{name: "erasures", since: 5},
	{name: "erasure_visitors", since: 5},
	{name: "mirror_state", since: 5},
	{name: "mirror_debts", since: 5},
	{name: "frozen_copies", since: 5},
	{name: "users", since: 6},
	{name: "sign_ins", since: 6},
	{name: "api_tokens", since: 6},
	{name: "first_admin_links", since: 6},
	{name: "password_attempts", since: 6},
	{name: "label_days", since: 7},
	{name: "refusals", since: 7},
	{name: "aggregate_sites", since: 8},
	{name: "app_events", since: 9},
	{name: "app_event_keys", since: 9},
	{name: "app_user_devices", since: 9},
	{name: "app_quarantine", since: 9},
	{name: "app_settings", since: 9},
	{name: "app_marks", since: 9},
	{name: "app_rollup_states", since: 9},
	{name: "app_stints", since: 9},
	{name: "app_days", since: 9},
	{name: "app_returns", since: 9},
	{name: "tracked_links", since: 10},
	{name: "app_quarantine_days", since: 11},
	{name: "saved_questions", since: 13},
	{name: "visitor_numbers", since: 14},
	{name: "day_parts", since: 14},
	{name: "day_totals", since: 14},
	{name: "page_facts", since: 16},
	{name: "spam_sessions", since: 17},
	{name: "event_names", since: 19},
	{name: "imports", since: 20},
	{name: "imported_totals", since: 20},
	{name: "import_uploads", since: 20},
	{name: "retention", since: 21},
	{name: "daily_salts", since: 24},
	{name: "daily_sessions", since: 24},
	{name: "shared_links", since: 26},
	{name: "user_identities", since: 27},
	{name: "user_links", since: 27},
	{name: "subscriptions", since: 28},
	{name: "outbox", since: 28},
	{name: "site_stores", since: 30},
	{name: "clickhouse_state", since: 30},
	{name: "clickhouse_sites", since: 30},
	{name: "fold_steps", since: 30},
}

// RawTables hold raw events: each has the columns ts and site_id, and is a
// hypertable wherever TimescaleDB exists.
var RawTables = []string{"events", "app_events"}

// Views are those for other programs, which docs/sql.md describes.
var Views = []string{"bi_events", "bi_site_days", "bi_page_days", "bi_arrival_days"}

// Tables returns Dogear's tables at a schema version, each after those that it refers to.
// River's and goose's are not among them, nor those of another program in the same database.
func Tables(schema int64) []string { return namesAt(tables, schema) }

func namesAt(tables []table, schema int64) (names []string) {
	for _, t := range tables {
		if t.since <= schema && (t.until == 0 || schema < t.until) {
			names = append(names, t.name)
		}
	}
	return names
}
