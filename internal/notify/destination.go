package notify

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"syscall"
)

// ErrPrivateAddress marks a destination that webhooks may not reach.
var ErrPrivateAddress = errors.New("not a public address, and --webhook-allow does not cover it")

// Destinations says which addresses webhooks may reach: public ones, and those in Allow.
// Whoever can add a webhook could otherwise make the shop call into its own network.
type Destinations struct{ Allow []netip.Prefix }

// special lists what is not public although [netip.Addr] calls it global and not private.
var special = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),    // shared by carriers, and by private overlay networks
	netip.MustParsePrefix("168.63.129.16/32"), // Azure's host services
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("2001::/32"), // Teredo and 6to4 carry IPv4 addresses
	netip.MustParsePrefix("2002::/16"),
}

var (
	publicIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
)

// Check refuses an address that may not be reached. It does no I/O.
func (d Destinations) Check(address netip.Addr) error {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	covers := func(prefix netip.Prefix) bool { return prefix.Contains(address) }
	public := address.IsGlobalUnicast() && !address.IsPrivate() && !slices.ContainsFunc(special, covers) &&
		(address.Is4() || publicIPv6.Contains(address))
	if !public && !slices.ContainsFunc(d.Allow, covers) {
		return fmt.Errorf("%s is %w", address, ErrPrivateAddress)
	}
	return nil
}

// control runs just before each connection, on the address that the name
// resolved to: a name may resolve differently from one moment to the next.
func (d Destinations) control(_, address string, _ syscall.RawConn) error {
	destination, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return d.Check(destination.Addr())
}
