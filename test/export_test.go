package test

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"doorbuster/internal/servers/testdb"
)

// rowsOf reads an export. No cell of it may start a formula.
func rowsOf(t *testing.T, file string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(file)).ReadAll()
	check(t, err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, cell := range record {
			if row[records[0][i]] = cell; strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
				t.Errorf("the cell %q is a formula", cell)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (s *testShop) export(path string) string {
	s.t.Helper()
	return string(s.send(get("/exports/"+path)).want(s.t, isOK).body)
}

func TestFilesGoOutAndComeBack(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		upload := func(query, file string) reply { return s.send(postRaw("/imports?"+query, file)) }
		upload("", "sku,title,price,stock\nTEE,Tee,19.99,100\n").want(t, isOK)
		old := s.export("products")
		s.send(deduct("TEE", 30)).want(t, isOK)
		held := s.place(order("TEE", 5).with("address", object{"name": "=cmd()", "line1": "1 Road;@x", "phone": "+1 555", "country": "US"}))
		wantAvailable := func(units int64) {
			t.Helper()
			if got := read[Stock](s, inventory("TEE")).Available; got != units {
				t.Fatalf("%d are available, want %d", got, units)
			}
		}

		// An old export undoes no sale, and an edit to it counts once.
		upload("set_stock=true", strings.Replace(old, "19.99", "24.50", 1)).want(t, isOK)
		upload("counted_at=now", old).want(t, isOK)
		wantAvailable(65)
		for range 2 {
			upload("set_stock=true", strings.Replace(old, "USD,100,", "USD,120,", 1)).want(t, isOK)
			wantAvailable(85)
		}
		upload("set_stock=true", strings.Replace(old, "USD,100,", "USD,130,", 1)).want(t, "invalid")

		// Any other file has to say how old it is before it can raise the stock of what has sold.
		const counted = "sku,stock\nTEE,100\n"
		upload("set_stock=true", counted).want(t, "invalid")
		upload("counted_at=2020-01-01", counted).want(t, isOK)
		wantAvailable(65)
		recount := postRaw("/imports?counted_at=now", counted).keyed("recount")
		s.send(recount).want(t, isOK)
		wantAvailable(95)
		s.send(deduct("TEE", 10)).want(t, isOK)
		if !s.send(recount).want(t, isOK).replayed() {
			t.Error("the repeat was not marked as one")
		}
		wantAvailable(85)

		sale := strings.TrimPrefix(s.startSale(saleOf(object{"sku": "TEE", "price": 1000})), "/sales/")
		paid := s.place(order("TEE", 2))
		s.send(paid.pay()).want(t, isOK)
		for query, want := range map[string]string{
			"": held.ID + paid.ID, "status=pending": held.ID, "sale=" + sale: paid.ID, "until=2020-01-01": "",
			"until=" + time.Now().UTC().Format(time.DateOnly):                  held.ID + paid.ID,
			"from=" + url.QueryEscape(fromNow(time.Hour).Format(time.RFC3339)): "",
		} {
			var got string
			for _, row := range rowsOf(t, s.export("orders?"+query)) {
				got += row["Order"]
			}
			if got != want {
				t.Errorf("orders?%s has the orders %q, want %q", query, got, want)
			}
		}
		if row := rowsOf(t, s.export("orders"))[0]; row["Name"] != "'=cmd()" || row["Address 1"] != "1 Road;'@x" || row["Total"] != "99.95" {
			t.Errorf("the first order is %v", row)
		}
		s.send(get("/exports/orders?status=shipped")).want(t, "invalid")
		s.send(get("/exports/orders").as("")).want(t, "unauthorized")
		s.send(postRaw("/imports", counted).as("")).want(t, "unauthorized")

		// Every export has more than a page.
		many := []byte("Handle,Title,SKU,Price,Stock\n")
		for i := range 2100 {
			many = fmt.Appendf(many, "p%d,Product,P%d,1,1\n", i/20, i)
		}
		upload("", string(many)).want(t, isOK)
		var stored int
		check(t, s.database().QueryRow("SELECT COUNT(*) FROM movements").Scan(&stored))
		if variants, movements := len(rowsOf(t, s.export("products"))), len(rowsOf(t, s.export("movements"))); variants != 2101 || movements != stored {
			t.Errorf("exported %d variants and %d movements, want 2101 and %d", variants, movements, stored)
		}
	})
}

func TestProductsRoundTripIntoAnotherShop(t *testing.T) {
	t.Parallel()
	s, other := sqliteShop(t), newShop(t, testdb.SQLite(t))
	s.send(post("/products", object{
		"handle": "-tee", "title": `=SUM(1,2) "Café"`, "description": "<p>One &amp; two</p>\n<p>Three</p>", "category": "'+tops", "status": "archived",
		"options": []string{"Size"},
		"images":  []object{{"url": "https://example.com/b.jpg", "alt": "@back"}, {"url": "https://example.com/a.jpg"}, {"url": "https://example.com/c.jpg"}},
		"variants": []object{
			{"sku": "00123", "options": []string{"-1"}, "price": 5, "stock": 3},
			{"sku": "1E+5", "options": []string{"L"}, "price": 123456, "stock": 0},
		},
	})).want(t, isCreated)

	exported := s.run("export", "products").wantSuccess(t)
	rowsOf(t, exported)
	file := importFile(t, exported)
	if r := importReportOf(t, s.run("import", file, "--json"), 0); r.Unchanged != 1 {
		t.Errorf("the shop's own export would change it: %+v", r)
	}
	other.run("import", file).wantSuccess(t)
	if again := other.run("export", "products").wantSuccess(t); again != exported {
		t.Errorf("exported:\n%s\nand after an import:\n%s", exported, again)
	}
}

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	t.Parallel()
	s := sqliteShop(t)
	file := importFile(t, "sku,stock\n")
	check(t, os.Truncate(file, 1<<30)) // which takes no room on disk
	cmd := doorbuster("import", file, "--db", s.dbURL).command(t.Context(), t)
	if said, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(said), "larger than 256 MiB") {
		t.Errorf("got %v: %s", err, said)
	}

	// Only the header is sent, so an answer shows that the server did not wait for the rest.
	conn, err := net.Dial("tcp", s.nodes[0].address)
	check(t, err)
	defer conn.Close()
	check(t, conn.SetDeadline(fromNow(patience)))
	fmt.Fprintf(conn, "POST /api/v1/imports HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", operatorKey, 1<<30)
	if status, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(status, " 413 ") {
		t.Errorf("got %q, %v", status, err)
	}
}

func TestAnImportAndAnExportFinishBesideABusyServer(t *testing.T) {
	t.Parallel()
	s := sqliteShop(t)
	s.stock("cap", crowdStock)
	crowd := s.startCrowd("cap")
	crowd.awaitMore(t, 600)
	s.run("import", importFile(t, "sku,title,price,stock\nMUG,Mug,8,3\n")).wantSuccess(t)
	exported := rowsOf(t, s.run("export", "orders").wantSuccess(t))
	crowd.stop().wantOnly(t, isCreated)

	s.wantStock(t, "MUG", Stock{Available: 3})
	seen := map[string]bool{}
	for _, row := range exported {
		seen[row["Order"]] = true
	}
	if len(seen) < 600 || len(seen) != len(exported) {
		t.Errorf("%d rows hold %d orders, want each of 600 or more once", len(exported), len(seen))
	}
}
