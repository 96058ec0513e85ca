package webhook

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
	"time"
)

// Nothing here connects: the guard is a function of the address.
func TestOnlyPublicOrAllowedAddressesPass(t *testing.T) {
	t.Parallel()
	guard := Guard{netip.MustParsePrefix("10.1.0.0/16")}
	const private = `127.0.0.1 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9 198.18.0.1 224.0.0.1
		240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1
		64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1`
	const open = `1.2.3.4 172.32.0.1 100.128.0.1 2a00:1::1 ::ffff:1.2.3.4 64:ff9b::102:304 10.1.2.3 ::ffff:10.1.2.3`
	for list, want := range map[string]error{private: ErrPrivate, open: nil} {
		for text := range strings.FieldsSeq(list) {
			dialled := netip.AddrPortFrom(netip.MustParseAddr(text), 443).String()
			if err := guard.control("tcp", dialled, nil); !errors.Is(err, want) {
				t.Errorf("%s: got %v, want %v", text, err, want)
			}
		}
	}
}

func TestAURLIsCheckedWhenItIsGiven(t *testing.T) {
	t.Parallel()
	sender := NewSender(nil, time.Now)
	for url, want := range map[string]string{
		"https://hooks.example.com/a": "", "hooks.example.com/a": "must be", "file:///tmp/a": "must be", "https:///a": "must be",
		"http://10.0.0.1/a": "private", "http://[::1]:80/": "private", "https://example.com/" + strings.Repeat("a", 2000): "must be",
	} {
		if err := sender.CheckURL(url); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", url, err, want)
		}
	}
}
