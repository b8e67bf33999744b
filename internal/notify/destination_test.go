package notify

import (
	"net/netip"
	"testing"
)

func TestOnlyPublicAndAllowedAddressesPass(t *testing.T) {
	destinations := Destinations{Allow: []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fd00:1::/32")}}
	for want, addresses := range map[bool][]string{
		true: {"203.0.113.7", "2001:db8::1", "::ffff:203.0.113.7", "64:ff9b::cb00:7107", "10.1.2.3", "::ffff:10.1.2.3", "fd00:1::5"},
		false: {
			"127.0.0.1", "127.8.8.8", "::1", "0.0.0.0", "0.1.2.3", "::", "10.2.0.1", "172.16.0.1", "192.168.1.1", "169.254.169.254",
			"100.100.100.200", "168.63.129.16", "198.18.0.1", "224.0.0.1", "255.255.255.255", "fe80::1%eth0", "fd00:2::1", "fec0::1", "ff02::1",
			"::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::7f00:1", "64:ff9b:1::1", "2002:7f00:1::", "2001::1",
		},
	} {
		for _, address := range addresses {
			if err := destinations.Check(netip.MustParseAddr(address)); (err == nil) != want {
				t.Errorf("%s: got %v, want passing: %v", address, err, want)
			}
		}
	}
}
