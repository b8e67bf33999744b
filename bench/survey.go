package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-smtp"
	"github.com/go-json-experiment/json"

	"doorbuster/test/support/servers"
)

// A survey times every route, page and subcommand, in a new shop and in a large one.
type survey struct {
	Databases []string `name:"on" enum:"sqlite,mysql" default:"sqlite,mysql" help:"The databases to survey."`
	Rounds    int      `default:"5" help:"How often each stop is timed."`
	Top       int      `default:"12" help:"How many of the slowest, and of those that slow most, to print."`
	Whole     string   `default:"import|export" help:"A pattern for which to time of the stops that read the whole shop. A dot adds audit, backup, copy and rehearse, which take many minutes."`
	Keep      string   `type:"existingdir" placeholder:"DIR" help:"Keep the SQLite shops here, and use them again."`
	MySQL     string   `name:"mysql" placeholder:"URL" help:"Keep the MySQL shops on this server, as survey_new and survey_large, and use them again."`
	NewOnly   bool     `help:"Visit only the new shop, to check the stops."`
	Binaries  string   `type:"existingdir" placeholder:"DIR" help:"Time the doorbuster program in this folder, instead of building it."`
}

type size struct {
	name                        string
	products, customers, orders int
}

func (s survey) Run(ctx context.Context) error {
	whole, err := regexp.Compile(s.Whole)
	if err != nil || s.Rounds < 1 {
		return cmp.Or(err, errors.New("--rounds must be at least 1"))
	}
	rig, err := newRig(ctx, options{Binaries: s.Binaries})
	if err != nil {
		return err
	}
	defer rig.close()
	for _, database := range s.Databases {
		stops := slices.DeleteFunc(allStops(), func(at stop) bool {
			return at.once && !whole.MatchString(at.request) || at.sqlite && database != "sqlite"
		})
		var times [2][][]time.Duration
		for i, size := range []size{{"new", 100, 10, 200}, {"large", 100_000, 100_000, 2_000_000}} {
			if times[i], err = s.time(ctx, &trial{rig: rig, subject: &subject{mysql: database == "mysql", products: size.products}, client: new(http.Client)}, size, stops); err != nil {
				return fmt.Errorf("the %s shop on %s: %w", size.name, database, err)
			}
			if s.NewOnly {
				return nil
			}
		}
		s.print(database, stops, times[0], times[1])
	}
	return nil
}

func (s survey) time(ctx context.Context, t *trial, size size, stops []stop) (_ [][]time.Duration, err error) {
	if err := s.openDatabase(ctx, t, "survey_"+size.name); err != nil {
		return nil, err
	}
	defer t.db.Close()
	// One server stands in for Stripe and for a webhook's endpoint, and one takes the mail.
	outside := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"live":false}`) }))
	defer outside.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	codes := make(inbox, 16)
	post := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return codes, nil }))
	go post.Serve(listener) //nolint:errcheck // it ends with Close
	defer post.Close()

	t.server, err = startServer(ctx, t.program("doorbuster"), append([]string{
		"serve", "--listen=127.0.0.1:0", "--scratch", "--db", t.dbURL, "--smtp=smtp://" + listener.Addr().String(), "--throttle-requests=off", "--throttle-mail=off", "--throttle-passwords=off",
		"--external-url=" + outside.URL, "--external-secret=" + externalSecret,
	}, (&blackHole{Server: outside}).flags()...)...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, t.server.stop()) }()
	if err := t.checkCoverage(ctx); err != nil {
		return nil, err
	}
	if err := t.furnish(ctx, size); err != nil {
		return nil, err
	}
	tour, err := t.newTour(ctx)
	if err != nil {
		return nil, err
	}
	tour.mailed, tour.values["outside"] = codes, outside.URL
	if slices.ContainsFunc(stops, func(at stop) bool { return strings.Contains(at.request, "$mysql") }) {
		if tour.values["mysql"], err = t.mysqlURL(ctx); err != nil {
			return nil, err
		}
	}
	if size.name == "new" { // a large shop's audit outlasts a request
		if _, err := tour.visit(ctx, cleanAudit()); err != nil {
			return nil, err
		}
	}
	times, err := tour.time(ctx, s.Rounds, stops)
	return times, cmp.Or(err, tour.checkForms())
}

func (s survey) openDatabase(ctx context.Context, t *trial, name string) (err error) {
	switch {
	case t.subject.mysql && s.MySQL != "":
		t.dbURL = s.MySQL + "/" + name
		t.db, err = servers.OpenMySQL(t.dbURL)
	case !t.subject.mysql && s.Keep != "":
		t.dbURL = filepath.Join(s.Keep, name+".db")
		t.db, err = sql.Open("sqlite", t.dbURL+"?_pragma=busy_timeout(30000)")
	default:
		err = t.openDatabase(ctx)
	}
	return err
}

// checkCoverage fails if the OpenAPI document has a route that no stop visits.
func (t *trial) checkCoverage(ctx context.Context) error {
	var document struct {
		Paths map[string]map[string]struct{} `json:"paths"`
	}
	answer, err := t.call(ctx, "GET /openapi.json", "")
	if err := cmp.Or(err, json.Unmarshal(answer, &document)); err != nil {
		return err
	}
	stops := append(allStops(), cleanAudit())
	for path, methods := range document.Paths {
		for method := range methods {
			route := strings.ToUpper(method) + " " + path
			visits := regexp.MustCompile("^" + regexp.MustCompile(`{\w+}`).ReplaceAllString(route, `[^/]+`) + `(\?|$)`)
			if !slices.ContainsFunc(stops, func(at stop) bool { return visits.MatchString(at.request) }) {
				err = errors.Join(err, fmt.Errorf("no stop visits %s", route))
			}
		}
	}
	return err
}

// print has a row for each stop that is among the slowest, or among those that slow most.
func (s survey) print(database string, stops []stop, small, large [][]time.Duration) {
	slowing := func(i int) float64 { return median(large[i]).Seconds() / median(small[i]).Seconds() }
	ranked := func(by func(int) float64) (order []int) {
		for i, at := range stops {
			if !at.aside {
				order = append(order, i)
			}
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Compare(by(b), by(a)) })
		return order
	}
	slowest := ranked(func(i int) float64 { return median(large[i]).Seconds() })
	most := ranked(slowing)[:min(s.Top, len(slowest))]
	fmt.Printf("\n| %s, %d stops | New shop, ms | Large shop, ms | Slower by |\n|---|--:|--:|--:|\n", database, len(slowest))
	for rank, i := range slowest {
		name := strings.ReplaceAll(stops[i].String(), " --db $db", "")
		if rank == len(slowest)/2 {
			name = "the median stop, " + name
		} else if rank >= s.Top && !slices.Contains(most, i) {
			continue
		}
		fmt.Printf("| %s | %.1f | %.1f | %.1fx |\n", name, median(small[i]).Seconds()*1000, median(large[i]).Seconds()*1000, slowing(i))
	}
}

// An inbox takes all mail, and passes on the codes in it.
type inbox chan string

func (inbox) Reset()                               {}
func (inbox) Logout() error                        { return nil }
func (inbox) Mail(string, *smtp.MailOptions) error { return nil }
func (inbox) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (codes inbox) Data(r io.Reader) error {
	text, err := io.ReadAll(quotedprintable.NewReader(r))
	if found := regexp.MustCompile(`#code=([\w.-]+)`).FindSubmatch(text); found != nil {
		codes <- string(found[1])
	}
	return err
}

// furnish fills a shop, unless an earlier survey has.
func (t *trial) furnish(ctx context.Context, size size) error {
	catalog := []byte("Handle,Title,Type,Variant SKU,Variant Price,Variant Inventory Qty\n")
	for n := 1; n <= size.products; n++ {
		catalog = fmt.Appendf(catalog, "product-%d,%s,%s,sku-%[1]d,49.00,%[4]d\n", n, titleOf(n), strings.Fields(titleOf(n))[1], plenty)
	}
	file := filepath.Join(t.dir, "catalog.csv")
	var products, accounts int
	err := cmp.Or(os.WriteFile(file, catalog, 0o600),
		t.db.QueryRowContext(ctx, "SELECT (SELECT COUNT(*) FROM variants), (SELECT COUNT(*) FROM accounts)").Scan(&products, &accounts))
	if err != nil || accounts > 0 {
		return err
	}
	if products < size.products {
		if _, err := t.job(ctx, "import", file, "--db", t.dbURL); err != nil {
			return err
		}
	}
	if err := t.copyOrders(ctx, size.orders, size.customers); err != nil {
		return err
	}
	return cmp.Or(t.addSales(ctx), t.exec(ctx, strings.NewReplacer("{each}", numbers(0, size.customers), "{some}", numbers(0, 1000)).Replace(customerRows)))
}

// customerRows fill the other tables that grow. They take their ids from the newest sale's.
const customerRows = `
	CREATE TEMPORARY TABLE plan AS SELECT n, (SELECT MAX(id) FROM sales) - (n + 1) * 4194304 AS id, CONCAT(n, '@example.com') AS email FROM {each};
	INSERT INTO accounts SELECT email, id, email, 1, 1, 0, '', '', 'A Buyer', 'null', '{}' FROM plan;
	INSERT INTO sessions SELECT id, {digest}, CONCAT('account:', id), email, 0, '' FROM plan;
	INSERT INTO shoppers (id, keep_until, cart, unpaid, last_checkout) SELECT CONCAT('account:', id), 0, '[{"sku":"sku-1","quantity":1}]', '', 0 FROM plan;
	INSERT INTO wishlists SELECT CONCAT('account:', id), 0, '[{"id":"1","handle":"product-1"}]' FROM plan;
	INSERT INTO coupons SELECT CONCAT('CODE-', n), 1, CONCAT('{"code":"CODE-', n, '","percent_off":10}') FROM plan;
	INSERT INTO outbox (id, created_at, waiting, events) SELECT id, 1, 0, '[]' FROM plan;
	INSERT INTO deliveries SELECT id, 1, 'evt', 'order.paid', 1, 1, 200, '' FROM plan;
	INSERT INTO journal SELECT id, 1, 'An operator', 'Changed something' FROM plan;
	INSERT INTO attention SELECT n + 1, 'sale.report', 1, 1, 1, 0, '', 'It failed', '' FROM {some};
	DROP TABLE plan`
