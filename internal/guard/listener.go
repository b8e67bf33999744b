package guard

import (
	"context"
	"crypto/tls"
	"math"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	// headerShare is how much of unfinished headers one address may have sent. Parsed, they take up to seven times that.
	headerShare = 4 << 20
	headerStep  = 2 << 10
	headerWait  = 100 * time.Millisecond // short, since one that waits holds what it has parsed
)

// LimitConnections closes those of an address that has too many open, or leaves too much of its headers unfinished.
// No handler sees these, so no throttle counts them. The server's ConnState must be [TrackHeaders].
func LimitConnections(listener net.Listener, trusted []Proxy) net.Listener {
	// There is no total, since a few addresses could use that up, and so keep out every TLS handshake.
	return limitedListener{listener, &openConnections{trusted: trusted, counts: map[Key]int{}}, NewBudget(math.MaxInt64, headerShare)}
}

type limitedListener struct {
	net.Listener
	open   *openConnections
	budget *Budget
}

func (l limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if release, admitted := l.open.admit(ParseAddress(conn.RemoteAddr().String())); admitted {
			return &headerConn{Conn: conn, closed: release, budget: l.budget}, nil
		}
		_ = conn.Close() // it was never used
	}
}

type headerConn struct {
	net.Conn
	closed func()
	budget *Budget

	mu       sync.Mutex
	finished bool // the headers are, or the connection is
	unpaid   int  // bytes of headers that have been read, and are not yet held in the budget
	releases []func()
}

// Read pays for earlier reads only when more is asked for, so headers that arrive whole cost nothing.
func (c *headerConn) Read(p []byte) (int, error) {
	if err := c.pay(); err != nil {
		return 0, &net.OpError{Op: "read", Net: "tcp", Err: err} // which net/http takes for a caller who has left
	}
	n, err := c.Conn.Read(p)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.finished {
		c.unpaid += n
	}
	return n, err
}

func (c *headerConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

// CloseWrite lets net/http send its refusal of a request whose body is still coming.
func (c *headerConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

func (c *headerConn) pay() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.unpaid < headerStep {
		return nil
	}
	wait, cancel := context.WithTimeout(context.Background(), headerWait)
	defer cancel()
	release, err := c.budget.Hold(wait, KeyOf(ParseAddress(c.RemoteAddr().String())), int64(c.unpaid))
	if err == nil {
		c.unpaid, c.releases = 0, append(c.releases, release)
	}
	return err
}

// TrackHeaders tells the connections of [LimitConnections] where each request's headers begin and end.
func TrackHeaders(conn net.Conn, state http.ConnState) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	c, ok := conn.(*headerConn)
	if !ok {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, release := range c.releases {
		release()
	}
	c.finished, c.unpaid, c.releases = state != http.StateNew && state != http.StateIdle, 0, nil
}
