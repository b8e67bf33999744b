package rehearse

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// maxShown is how many differences of one kind a report lists.
const maxShown = 5

// A Report tells a person how a rehearsal goes.
type Report struct {
	Out      io.Writer
	Terminal bool // show progress, and use colour
}

// Run plays a sale and checks it. Any difference is an error.
func (r Report) Run(ctx context.Context, sale *Sale, where string) error {
	r.printf("Rehearsing on %s: %d buyers want %d units, %d at a time.\n", where, sale.Buyers, sale.Stock, min(sale.Connections, sale.Buyers))
	if !sale.Direct {
		r.printf("Each comes as a guest, looks, adds to the cart, checks out and pays.\n")
	}
	r.printf("\n")
	stop := r.showProgress(sale)
	result, err := sale.Play(ctx)
	stop()
	if err != nil {
		return errors.New("the rehearsal was interrupted")
	}
	r.showResult(result)

	books, err := sale.Check(ctx)
	if err != nil {
		return err
	}
	r.verdict(books.Oversold, "Never oversold: %d of %d units are taken", books.Stock.Held+books.Stock.Sold, sale.Stock)
	r.verdict(books.Told, "Every buyer has what they were told, and nobody has two orders")
	r.verdict(books.Audit, "The audit is clean")
	if len(books.Differences()) > 0 {
		return errors.New("the rehearsal failed")
	}
	return r.advise(ctx, sale, result)
}

func (r Report) showResult(result Result) {
	r.printf("  %s orders a second, each on disk in %.0f ms (p50), %.0f ms (p99)\n",
		r.styled(bold, r.sprintf("%9.0f", result.OrdersPerSecond())), result.P50.Seconds()*1000, result.P99.Seconds()*1000)
	r.printf("  %9.0f requests a second, for %.1f s\n\n", float64(result.Requests)/result.Took.Seconds(), result.Took.Seconds())
	r.printf("  %9d got an order\n", result.Ordered)
	r.printf("  %9d were told it had sold out\n", result.SoldOut)
	r.printf("  %9d hung up before the answer\n", result.WalkedAway)
	if result.Failed > 0 {
		r.printf("  %9d failed\n", result.Failed)
	}
	r.printf("  %9d of them all double-clicked or retried\n", result.ClickedTwice)
	if result.Resent > 0 {
		r.printf("  %9d requests were sent again after an error; the longest gap between orders was %.1f s\n", result.Resent, result.LongestGap.Seconds())
	}
	r.printf("\n")
}

func (r Report) verdict(differences []string, promise string, args ...any) {
	if len(differences) == 0 {
		r.printf("  %s %s\n", r.styled(green, "✓"), r.sprintf(promise, args...))
		return
	}
	r.printf("  %s %s\n", r.styled(red, "✗ Not so:"), r.sprintf(promise, args...))
	for _, difference := range differences[:min(len(differences), maxShown)] {
		r.printf("      %s\n", difference)
	}
	if more := len(differences) - maxShown; more > 0 {
		r.printf("      and %d more\n", more)
	}
}

// showProgress keeps one line up to date until stop erases it.
func (r Report) showProgress(sale *Sale) (stop func()) {
	if !r.Terminal {
		return func() {}
	}
	const width, erase = 30, "\r\x1b[K"
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for {
			served, ordered := sale.Progress()
			full := width * served / sale.Buyers
			r.printf(erase+"  %s%s  %d buyers, %d orders", strings.Repeat("█", full), strings.Repeat("░", width-full), served, ordered)
			select {
			case <-done:
				r.printf(erase)
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
	}
}

// A style is the parameter of an ANSI escape.
type style string

const (
	bold  style = "1"
	red   style = "31"
	green style = "32"
)

func (r Report) styled(s style, text string) string {
	if !r.Terminal {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// sprintf groups the digits of numbers.
func (Report) sprintf(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}

func (r Report) printf(format string, args ...any) {
	_, _ = io.WriteString(r.Out, r.sprintf(format, args...))
}
