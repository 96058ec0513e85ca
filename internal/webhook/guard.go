package webhook

import (
	"errors"
	"net/netip"
	"slices"
)

// ErrPrivate is the answer to an address that is not on the public internet.
var ErrPrivate = errors.New("the address is private, and not in DOGEAR_WEBHOOK_NETWORKS")

var (
	// publicIPv6 is all that IANA hands out. It leaves out the local, link-local and multicast ranges.
	publicIPv6 = netip.MustParsePrefix("2000::/3")
	// nat64 addresses end in the IPv4 address that a gateway connects to.
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// reserved are IANA's special ranges that the methods of netip.Addr do not know.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("192.0.2.0/24"), netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("198.51.100.0/24"),
		netip.MustParsePrefix("203.0.113.0/24"), netip.MustParsePrefix("240.0.0.0/4"),
		netip.MustParsePrefix("2001::/23"), netip.MustParsePrefix("2001:db8::/32"), netip.MustParsePrefix("2002::/16"),
		// Azure's hosts answer their own machines at this public address.
		netip.MustParsePrefix("168.63.129.16/32"),
	}
)

// Guard has the private networks that the operator allows.
type Guard []netip.Prefix

// Check returns ErrPrivate for an address that no webhook may go to.
func (g Guard) Check(addr netip.Addr) error {
	if addr = addr.WithZone("").Unmap(); nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	holds := func(network netip.Prefix) bool { return network.Contains(addr) }
	public := addr.IsGlobalUnicast() && !addr.IsPrivate() && (addr.Is4() || holds(publicIPv6)) && !slices.ContainsFunc(reserved, holds)
	if !public && !slices.ContainsFunc(g, holds) {
		return ErrPrivate
	}
	return nil
}
