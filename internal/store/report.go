package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"doorbuster/internal/shop"
)

const reportStep = 1000 // orders

// Report returns a sale's latest report, which is nil if none has been made, and when one was last asked for.
func (db *DB) Report(ctx context.Context, sale shop.ID) (report *shop.Report, askedAt time.Time, err error) {
	err = db.read(ctx, "SELECT asked_at, report FROM reports WHERE sale = ?", []any{sale},
		func(rows *sql.Rows) error { return rows.Scan(millis{&askedAt}, asJSON(&report)) })
	return report, askedAt, err
}

const insertReport = "INSERT INTO reports (sale, asked_at, report) VALUES (?, ?, ?)"

// AskReport records that a report is wanted, together with the task that makes it.
func (db *DB) AskReport(sale shop.ID, task *shop.Task) error {
	err := db.write(plain(insertReport+db.orReplace([]string{"asked_at"}), sale, task.CreatedAt.UnixMilli(), "null"), tasks.insert(task))
	db.bells.ringFor([]*shop.Task{task})
	return err
}

// SaveReport replaces a sale's report.
func (db *DB) SaveReport(sale shop.ID, report *shop.Report) error {
	return db.write(plain(insertReport+db.orReplace([]string{"report"}), sale, 0, asJSON(report)))
}

// Reckon reads the orders of a sale, from one snapshot. It takes no lock.
func (db *DB) Reckon(ctx context.Context, sale *shop.Sale) (*shop.Report, error) {
	reckoning := shop.Reckon(sale, time.Now())
	tx, err := db.readers.BeginTx(ctx, &sql.TxOptions{Isolation: db.snapshot, ReadOnly: true})
	if err != nil {
		return nil, db.fault(err)
	}
	defer tx.Rollback()
	read := func(script ...statement) (err error) {
		for _, s := range script {
			err = cmp.Or(err, s.pieces(longList, func(items int, args []any) error { return each(ctx, tx, s.text(items), args, s.scan) }))
		}
		return db.fault(err)
	}

	for after, more := shop.ID(0), true; more; {
		var step []*shop.Order
		ledgers := map[shop.ID]*shop.Ledger{}
		rest, args := OrderSelection{Sale: sale}.after(&db.dialect, after, reportStep)
		next := plain(orders.selectFrom()+rest, args...)
		next.scan = orders.scanner(func(o *shop.Order) { step, ledgers[o.ID] = append(step, o), &shop.Ledger{} })
		if err := read(next); err != nil {
			return nil, err
		}
		ids := make([]shop.ID, len(step))
		for i, order := range step {
			ids[i], after = order.ID, order.ID
		}
		if err := read(
			payments.selectIn(ids, func(p *shop.Payment) { ledgers[p.Order].Payments = append(ledgers[p.Order].Payments, p) }),
			refunds.selectIn(ids, func(r *shop.Refund) { ledgers[r.Order].Refunds = append(ledgers[r.Order].Refunds, r) }),
		); err != nil {
			return nil, err
		}
		for _, order := range step {
			reckoning.Add(order, ledgers[order.ID])
		}
		more = len(step) == reportStep
	}

	for _, item := range reckoning.Items {
		if err := read(
			variants.selectIn([]shop.SKU{item.SKU}, func(v *shop.Variant) { item.Title, item.Stock = v.Title, v.Stock }),
			tallies.selectIn([]shop.TallyKey{shop.SaleUnits(sale.ID, item.SKU)}, func(t *shop.Tally) { item.Tallied = t.Count }),
		); err != nil {
			return nil, err
		}
	}
	return &reckoning.Report, nil
}
