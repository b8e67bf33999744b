package cluster

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestCache(t *testing.T) {
	t.Parallel()
	server := startRedis(t)
	node := func(shop string) *Cache[string] {
		cache, err := NewCache[string](connected(t, server.URL(), shop), "kind", time.Hour, make([]byte, CacheKeyBytes))
		check(t, err)
		return cache
	}
	one, other, stranger := node("shop"), node("shop"), node("another shop")
	want := func(cache *Cache[string], name, loaded, want string, usable func(string) bool) {
		t.Helper()
		if got, err := cache.Get(name, usable, func() (string, error) { return loaded, nil }); got != want || err != nil {
			t.Errorf("%s is %.20q with error %v, want %.20q", name, got, err, want)
		}
	}

	want(one, "email", "ann@example.com", "ann@example.com", nil)
	want(other, "email", "loaded again", "ann@example.com", nil)
	key := regexp.MustCompile(`doorbuster:shop:kind:\w+`).FindString(ask(t, server, "", "KEYS", "*"))
	if entry := ask(t, server, "", "GET", key); key == "" || strings.Contains(entry, "ann@") {
		t.Errorf("Redis holds %q under %q", entry, key)
	}
	want(stranger, "email", "its own", "its own", nil)

	want(other, "email", "newer", "newer", func(string) bool { return false })
	want(one, "email", "loaded again", "newer", nil)
	ask(t, server, "", "APPEND", key, "x")
	want(one, "email", "in place of a damaged entry", "in place of a damaged entry", nil)

	failure := errors.New("the database is down")
	if _, err := one.Get("failing", nil, func() (string, error) { return "", failure }); !errors.Is(err, failure) {
		t.Errorf("a failed load gives %v", err)
	}
	want(other, "failing", "mended", "mended", nil)

	huge := strings.Repeat("x", maxEntryBytes+1)
	want(one, "huge", huge, huge, nil)
	want(other, "huge", "not shared", "not shared", nil)

	// While a load is marked, another node waits for it. The mark is made to last, for a busy machine's sake.
	ask(t, server, "", "SET", key, "")
	began := time.Now()
	want(other, "email", "after the wait", "after the wait", nil)
	if waited := time.Since(began); waited < loadWait {
		t.Errorf("a node waited only %s for another's load", waited)
	}
}
