package test

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A wire carries a node's connections to MySQL, and breaks one at a chosen statement.
type wire struct {
	dbURL  string // of the same database, through the wire
	trap   atomic.Pointer[wireTrap]
	down   atomic.Bool // every connection ends at its next packet
	frozen atomic.Bool // every packet waits
}

// A wireTrap springs once, on the first packet that has all its words.
type wireTrap struct {
	words  []string
	spring wireFault
	sprung chan struct{}
}

// A wireFault does what it likes with a packet in place of passing it on. The node hears nothing more from the server,
// and both connections are closed when it returns.
type wireFault func(packet []byte, node, server net.Conn)

func newWire(t *testing.T, dbURL string) *wire {
	address, err := url.Parse(dbURL)
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })

	server := address.Host
	address.Host = listener.Addr().String()
	w := &wire{dbURL: address.String()}
	go func() {
		for {
			node, err := listener.Accept()
			if err != nil {
				return
			}
			go w.carry(node, server)
		}
	}()
	return w
}

// breakAt sets the trap. The channel closes when the fault has run its course.
func (w *wire) breakAt(fault wireFault, words ...string) <-chan struct{} {
	trap := &wireTrap{words: words, spring: fault, sprung: make(chan struct{})}
	w.trap.Store(trap)
	return trap.sprung
}

func (w *wire) carry(node net.Conn, address string) {
	defer node.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()

	var trapped atomic.Bool
	var replies sync.WaitGroup
	replies.Go(func() {
		_, _ = io.Copy(node, server) // ends when either side does
		if !trapped.Load() {
			node.Close()
		}
	})
	for {
		packet, err := readMySQLPacket(node)
		for w.frozen.Load() {
			time.Sleep(20 * time.Millisecond)
		}
		if err != nil || w.down.Load() {
			return
		}
		if trap := w.trap.Load(); trap.matches(packet) && w.trap.CompareAndSwap(trap, nil) {
			defer close(trap.sprung)
			trapped.Store(true)
			_ = server.SetReadDeadline(time.Now())
			replies.Wait()
			_ = server.SetReadDeadline(time.Now().Add(patience))
			trap.spring(packet, node, server)
			return
		}
		if _, err := server.Write(packet); err != nil {
			return
		}
	}
}

func (trap *wireTrap) matches(packet []byte) bool {
	return trap != nil && !slices.ContainsFunc(trap.words, func(word string) bool { return !bytes.Contains(packet, []byte(word)) })
}

// readMySQLPacket reads three bytes of length, one of sequence, and the payload.
func readMySQLPacket(from io.Reader) ([]byte, error) {
	header := make([]byte, 4)
	if _, err := io.ReadFull(from, header); err != nil {
		return nil, err
	}
	packet := slices.Concat(header, make([]byte, int(header[0])|int(header[1])<<8|int(header[2])<<16))
	_, err := io.ReadFull(from, packet[4:])
	return packet, err
}
