package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"

	"doorbuster/internal/app"
)

// errorsShown keeps a file that is wrong in every row from filling the terminal.
const errorsShown = 50

type importCmd struct {
	File string `arg:"" help:"A Shopify product file (CSV), with old or new headers."`
	dbFlag
	currencyFlag
	DryRun     bool `help:"Say what would happen, and change nothing."`
	SkipErrors bool `help:"Import the products that have no errors. Without this, a file with errors changes nothing."`
	JSON       bool `name:"json" help:"Print the report as JSON."`
}

func (c *importCmd) Run(ctx context.Context) error {
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()

	return withShop(ctx, app.Config{DB: c.DB}, func(shopApp *app.App) error {
		progress := newProgress()
		report, err := shopApp.Import(ctx, app.Import{
			File: file, Currency: c.currency(), DryRun: c.DryRun, SkipErrors: c.SkipErrors, Progress: progress.show,
		})
		progress.end()
		if err != nil {
			return err
		}
		if !c.JSON {
			c.print(report)
		} else if err := json.MarshalWrite(os.Stdout, report); err != nil {
			return err
		} else {
			fmt.Println()
		}
		return c.verdict(report)
	})
}

// verdict is an error unless the import did, or would do, what was asked.
func (c *importCmd) verdict(report app.ImportReport) error {
	switch {
	case len(report.Errors) == 0 || (c.SkipErrors && report.Products > 0):
		return nil
	case report.Applied:
		return errors.New("the catalog changed during the import, and the products with errors were left out")
	case report.Products == 0:
		return errors.New("nothing was imported")
	}
	return errors.New("nothing was imported; mend the file, or add --skip-errors to leave out the products with errors")
}

func (c *importCmd) print(report app.ImportReport) {
	for _, problem := range report.Errors[:min(len(report.Errors), errorsShown)] {
		fmt.Fprintln(os.Stderr, problem.Error())
	}
	if more := len(report.Errors) - errorsShown; more > 0 {
		fmt.Fprintf(os.Stderr, "... and %d more; --json lists them all.\n", more)
	}
	if !report.Applied && c.verdict(report) != nil {
		return
	}

	fmt.Printf("Products: %d (%d new, %d updated, %d unchanged). Variants: %d (%d new). Prices are in %s.\n",
		report.Products, report.Created, report.Updated, report.Unchanged, report.Variants, report.NewVariants, report.Currency)
	if report.WithoutQuantity > 0 {
		fmt.Printf("New variants with no quantity in the file: %d. They start at 0; adjust the inventory to sell them.\n", report.WithoutQuantity)
	}
	if report.StockLeftAlone > 0 {
		fmt.Printf("Quantities left alone: %d. The file differs from the shop, and an import never overwrites live stock.\n", report.StockLeftAlone)
	}
	if len(report.Errors) > 0 {
		fmt.Printf("Errors: %d. Their products are left out.\n", len(report.Errors))
	}
	if c.DryRun {
		fmt.Println("This was a dry run: nothing was changed.")
	} else if report.Created+report.Updated == 0 {
		fmt.Println("Nothing changed: the shop already has these products.")
	}
}
