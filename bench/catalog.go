package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
)

func catalogRows() (rows []row) {
	for _, kind := range []string{"search", "pages"} {
		rows = append(rows,
			row{kind + "-sqlite", browsing(kind, 100_000, false), browsing(kind, 10_000, false), 0.5},
			row{kind + "-mysql", browsing(kind, 100_000, true), browsing(kind, 10_000, true), 0.5},
		)
	}
	return rows
}

func browsing(kind string, products int, mysql bool) *subject {
	database := "SQLite"
	if mysql {
		database = "MySQL"
	}
	return &subject{
		name:  fmt.Sprintf("uncached %s, %d,000 products, %s", kind, products/1000, database),
		mysql: mysql,
		load:  load{script: "browse", status: http.StatusOK, connections: 16},
		prepare: func(ctx context.Context, t *trial) error {
			t.args = []string{strconv.Itoa(products), kind}
			return t.importCatalog(ctx, products)
		},
	}
}

// importCatalog adds products whose titles have a word that all share, words
// that one in eight share, and a word of their own. Half are Chinese.
func (t *trial) importCatalog(ctx context.Context, products int) error {
	colours := [][2]string{{"Red", "红色"}, {"Blue", "蓝色"}, {"Green", "绿色"}, {"Black", "黑色"}}
	garments := [][2]string{{"Dress", "连衣裙"}, {"Jacket", "外套"}, {"Shirt", "衬衫"}, {"Scarf", "围巾"}}
	random := rand.New(rand.NewPCG(1, 1))
	file := bytes.NewBufferString("Handle,Title,Body (HTML),Variant SKU,Variant Price\n")
	for n := 1; n <= products; n++ {
		colour, garment, language := colours[random.IntN(len(colours))], garments[random.IntN(len(garments))], n%2
		title := colour[language] + [...]string{" ", "纯棉"}[language] + garment[language]
		fmt.Fprintf(file, "item-%06d,%s Cotton M%06[1]d,Soft and warm. Wash it cold and dry it flat.,I%06[1]d,49.00\n", n, title)
	}
	path := filepath.Join(t.dir, "catalog.csv")
	if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
		return err
	}
	if output, err := command(ctx, t.program("doorbuster"), "import", path, "--db", t.dbURL).CombinedOutput(); err != nil {
		return fmt.Errorf("import: %w\n%.2000s", err, output)
	}
	return nil
}
