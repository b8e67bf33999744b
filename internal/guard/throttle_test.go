package guard

import (
	"net/http"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"
)

func allowed(t *Throttle, key Key, tries int) (n int) {
	for range tries {
		if t.Take(key) == 0 {
			n++
		}
	}
	return n
}

func wantAllowed(t *testing.T, throttle *Throttle, key Key, want int) {
	t.Helper()
	if got := allowed(throttle, key, 1000); got != want {
		t.Fatalf("allowed %d, want %d", got, want)
	}
}

func TestBucketAllowsItsBurstAndThenItsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bucket := NewBucket("requests", Rule{Count: 100, Period: time.Second, Burst: 200})
		wantAllowed(t, bucket, Key{1}, 200)
		wantAllowed(t, bucket, Key{2}, 200)
		time.Sleep(500 * time.Millisecond)
		wantAllowed(t, bucket, Key{1}, 50)
		time.Sleep(time.Hour)
		wantAllowed(t, bucket, Key{1}, 200)
		if bucket.Sweep(); bucket.Stats().Keys != 1 {
			t.Errorf("a sweep left %+v", bucket.Stats())
		}
	})
}

func TestWindowAllowsItsCountUntilItEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		window := NewWindow("coupons", Rule{Count: 30, Period: time.Minute})
		wantAllowed(t, window, Key{1}, 30)
		time.Sleep(59 * time.Second)
		if wait := window.Check(Key{1}); wait != time.Second {
			t.Errorf("told to wait %v", wait)
		}
		time.Sleep(time.Second)
		wantAllowed(t, window, Key{1}, 30)
	})
}

func TestFloodOfAddressesNeitherGrowsMemoryNorFreesAHeavyUser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		window := NewWindow("coupons", Rule{Count: 30, Period: time.Minute})
		wantAllowed(t, window, Key{1}, 30)
		for n := range 2 * shards * keysPerShard {
			window.Take(Key{2, byte(n), byte(n >> 8), byte(n >> 16)})
		}
		if keys := window.Stats().Keys; keys > shards*keysPerShard {
			t.Errorf("remembers %d keys", keys)
		}
		wantAllowed(t, window, Key{1}, 0)
	})
}

func TestNodesThatShareABucketKeepToOneRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ends time.Time
		add := func(_ string, uses []Use) ([]Total, error) {
			left := min(max(time.Until(ends), 0)+uses[0].Extend, uses[0].Longest)
			ends = time.Now().Add(left)
			return []Total{{Left: left}}, nil
		}
		rule := Rule{Count: 100, Period: time.Second, Burst: 200}
		nodes, total := []*Throttle{NewBucket("", rule), NewBucket("", rule), NewBucket("", rule)}, 0
		for range 100 { // 20 s at 90 a second to each, which no node alone would refuse
			for _, node := range nodes {
				total += allowed(node, Key{1}, 18)
				_ = node.Share(add)
			}
			time.Sleep(200 * time.Millisecond)
		}
		if total < 2000 || total > 2500 {
			t.Errorf("allowed %d, want about 2,200", total)
		}
	})
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	trusted := []Proxy{Proxy(netip.MustParsePrefix("10.0.0.0/8"))}
	for _, c := range []struct {
		peer      string
		forwarded []string
		want      string
	}{
		{"192.0.2.1:80", []string{"198.51.100.1"}, "192.0.2.1"},
		{"10.0.0.1:80", nil, "10.0.0.1"},
		{"10.0.0.1:80", []string{"198.51.100.1, 192.0.2.1 , 10.0.0.2"}, "192.0.2.1"},
		{"[::ffff:10.0.0.1]:80", []string{"198.51.100.1", "192.0.2.1:5000"}, "192.0.2.1"},
		{"10.0.0.1:80", []string{"[2001:db8::1]:443"}, "2001:db8::1"},
		{"10.0.0.1:80", []string{"192.0.2.1, unknown"}, "10.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := ClientAddress(r, trusted).String(); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
	key := func(address string) Key { return KeyOf(ParseAddress(address)) }
	if key("2001:db8::1") != key("2001:db8::ffff:2") || key("2001:db8::1") == key("2001:db8:0:1::1") || key("192.0.2.1") == key("192.0.2.2") {
		t.Error("IPv6 is not counted by /64, or IPv4 not by address")
	}
}

func TestRulesAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]Rule{
		"100/s:200": {Count: 100, Period: time.Second, Burst: 200}, "20 / 10m": {Count: 20, Period: 10 * time.Minute, Burst: 20}, "OFF": {Off: true},
		"100": {}, "0/s": {}, "5/0s": {}, "5/s:": {}, "1/24h:1000000": {},
	} {
		var got Rule
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == Rule{}) {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}
