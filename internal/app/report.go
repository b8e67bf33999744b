package app

import (
	"context"
	"time"

	"doorbuster/internal/shop"
	"doorbuster/internal/store"
	"doorbuster/internal/task"
)

const (
	reportTimeout = 15 * time.Minute
	reportWait    = 2 * time.Second // for a count, before a page says that it is under way
	reportFresh   = 4 * time.Second // after a count has finished, for the page that was waiting for it
)

// ReportOfSale returns a sale's latest report, if it has one, and whether that is current: begun since a time, and only just
// finished. Otherwise it has one made. That reads orders, so it is done by a task, which this waits for only briefly.
func (p *Promotions) ReportOfSale(ctx context.Context, sale *shop.Sale, since time.Time) (*shop.Report, bool, error) {
	for began := time.Now(); ; {
		report, askedAt, err := p.db.Report(ctx, sale.ID)
		now := time.Now()
		switch {
		case err != nil:
			return nil, false, err
		case report != nil && !report.At.Before(since) && now.Sub(report.FinishedAt) < reportFresh:
			return report, true, nil
		case now.Sub(askedAt) >= reportTimeout || report != nil && !report.At.Before(askedAt):
			err = p.db.AskReport(sale.ID, &shop.Task{ID: p.newID(), Kind: shop.TaskReport, Subject: sale.ID.String(), Due: now, CreatedAt: now})
		}
		if err != nil || now.Sub(began) > reportWait {
			return report, false, err
		}
		if err := pollAgain(ctx, began); err != nil {
			return nil, false, err
		}
	}
}

func (p *Promotions) workReports(ctx context.Context) {
	p.work(ctx, task.Worker{Kind: shop.TaskReport, Slots: 1, Attempts: 5, Timeout: reportTimeout, Do: func(ctx context.Context, t *shop.Task) error {
		id := shop.IDOf(t.Subject)
		sale, err := p.db.Sale(ctx, id)
		if shop.CodeOf(err) == shop.CodeNotFound {
			return nil // format 1 deleted a sale that was called off
		} else if err != nil {
			return err
		}
		report, err := store.Offload(ctx, p.db, func(ctx context.Context, db *store.DB) (*shop.Report, error) { return db.Reckon(ctx, sale) })
		if err != nil {
			return err
		}
		report.FinishedAt = time.Now()
		return p.db.SaveReport(id, report)
	}})
}
