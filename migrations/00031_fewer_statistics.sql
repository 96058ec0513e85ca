-- +goose Up

-- ANALYZE sorts a sample of every column, again and again while a table grows. No plan depends on these.
-- Their last samples stay for good, so a column that can hold an id or a sender's own text is not among them.
ALTER TABLE events
    ALTER engaged_ms SET STATISTICS 0, ALTER depth SET STATISTICS 0, ALTER consent_tier SET STATISTICS 0,
    ALTER clock_skewed SET STATISTICS 0, ALTER from_log SET STATISTICS 0, ALTER country SET STATISTICS 0,
    ALTER device SET STATISTICS 0, ALTER bot_kind SET STATISTICS 0, ALTER bot_purpose SET STATISTICS 0,
    ALTER words SET STATISTICS 0, ALTER status SET STATISTICS 0, ALTER browser SET STATISTICS 0,
    ALTER os SET STATISTICS 0, ALTER language SET STATISTICS 0, ALTER region SET STATISTICS 0,
    ALTER value_cents SET STATISTICS 0;

ALTER TABLE session_pages
    ALTER shares SET STATISTICS 0, ALTER downloads SET STATISTICS 0, ALTER cta_clicks SET STATISTICS 0,
    ALTER outbound_clicks SET STATISTICS 0, ALTER conversions SET STATISTICS 0, ALTER engaged_seconds SET STATISTICS 0,
    ALTER depth SET STATISTICS 0, ALTER share_visit SET STATISTICS 0, ALTER entry_channel SET STATISTICS 0,
    ALTER target_counts SET STATISTICS 0;
