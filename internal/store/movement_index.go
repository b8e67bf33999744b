package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"doorbuster/internal/shop"
)

// A Span is the rows of a variant's movement log whose numbers are after one, and up to another.
type Span struct {
	SKU         shop.SKU
	After, Last int64
}

const hourMillis = int64(time.Hour / time.Millisecond)

// With more than this part of the log not indexed, as just after an upgrade, the database
// looks through all of it for a period. That is faster than fetching the part.
const scanBeyondPart = 10

func movementsIn(spans []Span) (count int64) {
	for _, span := range spans {
		count += span.Last - span.After
	}
	return count
}

func collectSpans(spans *[]Span) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		var span Span
		err := rows.Scan(&span.SKU, &span.After, &span.Last)
		*spans = append(*spans, span)
		return err
	}
}

// UnindexedMovements returns the end of each variant's log that the index of times does not cover yet.
func (db *DB) UnindexedMovements(ctx context.Context) (spans []Span, err error) {
	const query = `SELECT v.sku, COALESCE(i.last_number, 0), v.movements FROM variants v LEFT JOIN movements_indexed i ON i.sku = v.sku
		WHERE v.sku > '' AND v.movements > COALESCE(i.last_number, 0)`
	err = db.read(ctx, query, nil, collectSpans(&spans))
	return spans, err
}

// readSpans visits up to so many rows from the start of some spans, and returns what is left of them.
// A variant's movements commit in the order of their numbers, so a span that has been seen is complete.
func (db *DB) readSpans(ctx context.Context, spans []Span, rows int, visit func(*run)) ([]Span, error) {
	for len(spans) > 0 && rows > 0 {
		span := &spans[0]
		found, err := runs.find(ctx, db, "WHERE sku = ? AND number > ? AND number <= ? ORDER BY number LIMIT ?", span.SKU, span.After, span.Last, rows)
		if err != nil {
			return spans, err
		}
		for _, r := range found {
			span.After = r.Number
			visit(r)
		}
		if len(found) < rows || span.After == span.Last {
			spans = spans[1:]
		}
		rows -= max(1, len(found))
	}
	return spans, nil
}

// IndexMovements indexes up to so many rows of what UnindexedMovements returned, and returns the rest.
// If two nodes index the same rows their spans overlap, which does no harm.
func (db *DB) IndexMovements(ctx context.Context, spans []Span, rows int) ([]Span, error) {
	type hourSpan struct {
		hour int64
		Span
	}
	var made []hourSpan
	rest, err := db.readSpans(ctx, spans, rows, func(r *run) {
		hour := r.At.UnixMilli() / hourMillis
		if n := len(made); n == 0 || made[n-1].SKU != r.SKU || made[n-1].hour != hour {
			made = append(made, hourSpan{hour, Span{SKU: r.SKU, After: r.Number - int64(max(1, len(r.parts)))}})
		}
		made[len(made)-1].Last = r.Number
	})
	if err != nil || len(made) == 0 {
		return rest, err
	}
	index, progress := insertInto("movement_spans", "moved_hour, sku, last_number, after_number", len(made)), insertInto("movements_indexed", "sku, last_number", 0)
	index.tail, progress.tail = " "+db.OrKeep("sku"), db.orReplace([]string{"last_number"})
	for i, span := range made {
		index.args = append(index.args, span.hour, span.SKU, span.Last, span.After)
		if i+1 == len(made) || made[i+1].SKU != span.SKU {
			progress.args = append(progress.args, span.SKU, span.Last)
		}
	}
	return rest, db.write(index, progress)
}

// MovementSpans returns the parts of the log that hold all of a period's movements, by SKU and number.
func (db *DB) MovementSpans(ctx context.Context, period Period) (spans []Span, err error) {
	if period == (Period{}) {
		err = db.read(ctx, "SELECT sku, 0, movements FROM variants WHERE sku > '' AND movements > 0 ORDER BY sku", nil, collectSpans(&spans))
		return spans, err
	}
	// These come first: what is indexed meanwhile is then found twice, and never missed.
	if spans, err = db.UnindexedMovements(ctx); err != nil {
		return nil, err
	}
	from, until := period.millis()
	var logged int64
	if err := db.read(ctx, "SELECT COALESCE(SUM(movements), 0) FROM variants WHERE sku > ''", nil, func(rows *sql.Rows) error { return rows.Scan(&logged) }); err != nil {
		return nil, err
	}
	if movementsIn(spans) > logged/scanBeyondPart {
		const scanned = "SELECT sku, MIN(number) - 1, MAX(number) FROM movements WHERE moved_at >= ? AND moved_at < ? GROUP BY sku ORDER BY sku"
		spans = nil
		err := db.read(ctx, scanned, []any{from, until}, collectSpans(&spans))
		return spans, err
	}
	const indexed = "SELECT sku, MIN(after_number), MAX(last_number) FROM movement_spans WHERE moved_hour >= ? AND moved_hour <= ? GROUP BY sku"
	if err := db.read(ctx, indexed, []any{from / hourMillis, (until - 1) / hourMillis}, collectSpans(&spans)); err != nil {
		return nil, err
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Or(cmp.Compare(a.SKU, b.SKU), cmp.Compare(a.After, b.After)) })
	var merged []Span
	for _, span := range spans {
		if n := len(merged); n > 0 && merged[n-1].SKU == span.SKU && span.After <= merged[n-1].Last {
			merged[n-1].Last = max(merged[n-1].Last, span.Last)
		} else {
			merged = append(merged, span)
		}
	}
	return merged, nil
}

// MovementsIn returns a period's movements from the next so many rows of some spans, and what is left of the spans.
func (db *DB) MovementsIn(ctx context.Context, period Period, spans []Span, rows int) (log []*shop.Movement, rest []Span, err error) {
	rest, err = db.readSpans(ctx, spans, rows, func(r *run) {
		if period.Has(r.At) {
			log = append(log, unpack(r)...)
		}
	})
	return log, rest, err
}
