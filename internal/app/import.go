package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"doorbuster/internal/commit"
	"doorbuster/internal/sheet"
	"doorbuster/internal/shop"
)

// importStep is how many bytes of commands an import submits at once, which is
// some hundreds of variants. It bounds how long rows stay locked.
const importStep = 256 << 10

// longestRest is the longest that SQLite sleeps between tries at a lock.
const longestRest = 100 * time.Millisecond

// An Import is a catalog file, and how to take it in.
type Import struct {
	File       io.Reader
	Currency   shop.Currency // for a shop that has no prices yet; empty keeps the shop's
	DryRun     bool
	SkipErrors bool                                // import the products that have none
	Progress   func(stage string, done, total int) // in products; optional
}

// An ImportReport says what an import did or, if it was not applied, would do.
// It counts only the products that have no errors.
type ImportReport struct {
	Products int             `json:"products"`
	Variants int             `json:"variants"`
	Errors   []sheet.Problem `json:"errors"`

	Applied         bool          `json:"applied"`
	Currency        shop.Currency `json:"currency"`
	Created         int           `json:"created"`
	Updated         int           `json:"updated"`
	Unchanged       int           `json:"unchanged"`
	NewVariants     int           `json:"new_variants"`
	WithoutQuantity int           `json:"without_quantity"` // new variants that start at 0 because the file gives none
	StockLeftAlone  int           `json:"stock_left_alone"` // existing variants whose quantity in the file is not what is available
}

// Import brings the catalog in line with a file. It tries every product before
// it changes any, so a file with errors changes nothing. Each product is saved
// whole, so an import that is cut short can be run again.
func (a *App) Import(ctx context.Context, request Import) (ImportReport, error) {
	setUp := shop.SetUp{Currency: request.Currency}
	settings, err := a.Settings(ctx)
	if err = cmp.Or(err, setUp.Validate()); err == nil && settings.Priced {
		_, err = commit.Run(ctx, a.upkeep, setUp) // can only agree or refuse
	}
	if err != nil {
		return ImportReport{}, err
	}
	currency := cmp.Or(request.Currency, settings.Currency)
	catalog, err := sheet.Read(request.File, currency)
	if problem, ok := errors.AsType[sheet.Problem](err); ok {
		return ImportReport{Currency: currency, Errors: []sheet.Problem{problem}}, nil
	}
	if err != nil {
		return ImportReport{}, err
	}
	if err := a.adoptSKUs(ctx, catalog); err != nil {
		return ImportReport{}, err
	}

	run := importRun{
		app: a, catalog: catalog, progress: request.Progress, results: map[*sheet.Product]shop.Imported{},
		giveWay: settings.Priced && a.db.HasOneWriter(), // an empty shop has no buyers
	}
	for _, product := range catalog.Usable() {
		product.Draft = a.sanitised(product.Draft)
	}
	// The trial is in the shop's present currency: that too must stay as it is until the file has passed.
	if err := run.pass(ctx, "Checking", catalog.Usable(), shop.ImportProduct{Currency: settings.Currency, DryRun: true}); err != nil {
		return ImportReport{}, fmt.Errorf("the import stopped, and changed nothing: %w", err)
	}
	if request.DryRun || (len(catalog.Problems) > 0 && !request.SkipErrors) || len(catalog.Usable()) == 0 {
		return run.report(currency, false), nil
	}

	changed := slices.DeleteFunc(catalog.Usable(), func(p *sheet.Product) bool { return !run.results[p].Changed })
	if _, err = commit.Run(ctx, a.upkeep, setUp); err == nil {
		err = run.pass(ctx, "Saving", changed, shop.ImportProduct{Currency: currency})
	}
	if err != nil {
		return ImportReport{}, fmt.Errorf("the import stopped part of the way; run it again to finish: %w", err)
	}
	return run.report(currency, true), nil
}

// adoptSKUs matches the rows that have no SKU to the variants that the shop has.
func (a *App) adoptSKUs(ctx context.Context, catalog *sheet.Catalog) error {
	lacking := slices.DeleteFunc(catalog.Usable(), func(p *sheet.Product) bool { return !p.LacksSKUs() })
	for products := range slices.Chunk(lacking, 500) {
		handles := make([]shop.Handle, len(products))
		for i, product := range products {
			handles[i] = product.Draft.Handle
		}
		existing, err := a.db.ProductsByHandle(ctx, handles)
		if err != nil {
			return err
		}
		for _, product := range products {
			if found := existing[product.Draft.Handle]; found != nil {
				catalog.AdoptSKUs(product, found.Choices)
			}
		}
	}
	return nil
}

type importRun struct {
	app      *App
	catalog  *sheet.Catalog
	progress func(stage string, done, total int)
	results  map[*sheet.Product]shop.Imported // of each product's latest pass

	// giveWay rests after each step for as long as it took. SQLite keeps no queue
	// for its write lock: a server polls, ever more slowly, and would never find it free.
	giveWay bool
}

// pass runs a command for each product, a step at a time. What the shop holds
// against a product becomes a problem of the file; any other error ends the pass.
func (r *importRun) pass(ctx context.Context, stage string, products []*sheet.Product, command shop.ImportProduct) error {
	for done := 0; done < len(products); {
		start := time.Now()
		var pending []*commit.Pending[shop.Imported]
		for size := 0; size < importStep && done+len(pending) < len(products); size += command.Size() {
			command.ProductDraft = products[done+len(pending)].Draft
			pending = append(pending, commit.Submit(ctx, r.app.upkeep, command))
		}
		for _, p := range pending {
			result, err := p.Wait()
			switch code := shop.CodeOf(err); {
			case err == nil:
				r.results[products[done]] = result
			case code == shop.CodeInvalid || code == shop.CodeConflict:
				r.catalog.Refuse(products[done], Refusal(err))
			default:
				return err
			}
			done++
		}
		if r.progress != nil {
			r.progress(stage, done, len(products))
		}
		if r.giveWay && done < len(products) {
			time.Sleep(min(time.Since(start), longestRest))
		}
	}
	return nil
}

func (r *importRun) report(currency shop.Currency, applied bool) ImportReport {
	report := ImportReport{Currency: currency, Applied: applied, Errors: r.catalog.Problems}
	slices.SortStableFunc(report.Errors, func(a, b sheet.Problem) int { return a.Row - b.Row })
	for _, product := range r.catalog.Usable() {
		result := r.results[product]
		switch {
		case result.Created:
			report.Created++
		case result.Changed:
			report.Updated++
		default:
			report.Unchanged++
		}
		report.Products++
		report.Variants += len(product.Draft.Variants)
		report.NewVariants += len(result.NewVariants)
		report.StockLeftAlone += len(result.StockLeftAlone)
		for _, variant := range product.Draft.Variants {
			if variant.Stock == nil && slices.Contains(result.NewVariants, variant.SKU) {
				report.WithoutQuantity++
			}
		}
	}
	return report
}
