-- name: TitleList :many
-- With a host, a page has that host's own title while one is retained, and never another host's.
-- The limit keeps this at one probe of the index for each path, whatever the statistics say.
SELECT (wanted.host || wanted.path)::text AS page, coalesce((
    SELECT CASE WHEN f.host = wanted.host THEN f.value ELSE '' END FROM page_facts f
    WHERE wanted.host <> '' AND f.site_id = (SELECT @site_id::int) AND f.kind = 'title' AND f.path = wanted.path AND f.host <> ''
    ORDER BY f.host = wanted.host DESC LIMIT 1
), scope.title)::text AS title
FROM (SELECT unnest(@hosts::text[]) AS host, unnest(@paths::text[]) AS path) wanted, LATERAL (
    SELECT s.title FROM content_scopes s
    WHERE s.site_id = (SELECT @site_id::int) AND s.kind = 'page' AND s.name = wanted.path
    LIMIT 1
) scope
WHERE scope.title <> '';
