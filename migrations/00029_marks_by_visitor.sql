-- +goose Up

-- A pass claims marks in this order. With a visitor's side by side, it counts the visitor once for them all.
CREATE INDEX rollup_marks_in_order ON rollup_marks (site_id, ts, visitor_id);
DROP INDEX rollup_marks_site;
