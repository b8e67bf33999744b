package guard

import (
	"net"
	"net/netip"
	"testing"
)

// A crowdListener accepts connections that seem to come from the addresses that it is sent.
type crowdListener struct {
	net.Listener
	from chan string
}

type distantConn struct {
	net.Conn
	from string
}

func (c distantConn) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(c.from), 1))
}

func (l crowdListener) Accept() (net.Conn, error) {
	select {
	case from := <-l.from:
		conn, _ := net.Pipe()
		return distantConn{conn, from}, nil
	default:
		return nil, net.ErrClosed
	}
}

func TestOneAddressCanKeepOnlySoManyConnectionsOpen(t *testing.T) {
	crowd := crowdListener{from: make(chan string, 2*connectionShare)}
	listener := LimitConnections(crowd, []Proxy{Proxy(netip.MustParsePrefix("203.0.113.0/24"))})
	connect := func(from string, times int) (accepted []net.Conn) {
		for range times {
			crowd.from <- from
		}
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			accepted = append(accepted, conn)
		}
		return accepted
	}
	const many = connectionShare + 10
	held := connect("198.51.100.1", many)
	if other := connect("198.51.100.2", 1); len(held) != connectionShare || len(other) != 1 {
		t.Fatalf("one address has %d connections, and another %d", len(held), len(other))
	}
	for range 2 {
		_ = held[0].Close()
	}
	if again := connect("198.51.100.1", 2); len(again) != 1 {
		t.Errorf("closing one connection made room for %d", len(again))
	}
	for _, from := range []string{"203.0.113.7", "10.0.0.1"} {
		if got := len(connect(from, many)); got != many {
			t.Errorf("%s has only %d connections", from, got)
		}
	}
}
