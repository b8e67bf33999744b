package main

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

// Any colour and thing name 1 product in 250, so that a search fills its page in a catalog of either size.
var (
	colours = strings.Fields("amber black blue coral green grey ivory olive red white")
	things  = strings.Fields(`apron backpack belt blanket boot bottle candle cap coat glove hoodie jacket kettle
		lamp mug notebook pillow poster scarf shirt sneaker towel umbrella vase wallet`)
)

func titleOf(n int) string {
	return fmt.Sprintf("%s %s %d", colours[n%len(colours)], things[n/len(colours)%len(things)], n)
}

// pathsPerSecond is more than a server can answer without its cache.
const pathsPerSecond = 20_000

// listPaths lists searches of one and two words, and pages from anywhere in the
// catalog, in equal parts. Few are alike, so that the database answers and not the cache.
func listPaths(ctx context.Context, t *trial) error {
	cursorAt, err := learnCursor(ctx, t)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	var list bytes.Buffer
	for i := range int((warmUp + t.Duration).Seconds()) * pathsPerSecond / 2 {
		words := things[random.IntN(len(things))]
		if i%2 == 0 {
			words = colours[random.IntN(len(colours))] + " " + words
		}
		// A search ignores punctuation, and the cache does not.
		mark := strings.NewReplacer("0", ".", "1", "!", "2", "*", "3", "~").Replace(strconv.FormatInt(int64(i), 4))
		fmt.Fprintf(&list, "/products?limit=20&q=%s\n", url.QueryEscape(words+" "+mark))
		fmt.Fprintf(&list, "/products?limit=%d&after=%s\n", 15+random.IntN(11), cursorAt(1+random.IntN(t.products)))
	}
	return os.WriteFile(t.listFile(), list.Bytes(), 0o600)
}

// learnCursor makes cursors from a real one: walking to every place in a large catalog would take minutes.
func learnCursor(ctx context.Context, t *trial) (at func(n int) string, err error) {
	answer, err := t.call(ctx, "GET /products?limit=1", "")
	if err != nil {
		return nil, err
	}
	var page struct {
		Next string `json:"next"`
	}
	if err := json.Unmarshal(answer, &page); err != nil {
		return nil, err
	}
	text, err := base64.RawURLEncoding.DecodeString(page.Next)
	before, ok := strings.CutSuffix(string(text), "product-1")
	if err != nil || !ok {
		return nil, fmt.Errorf("the cursor %q no longer ends in the last product's handle", page.Next)
	}
	return func(n int) string {
		return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%sproduct-%d", before, n))
	}, nil
}
