package test

import (
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestKeyDoesWhatItsScopeAllowsUntilItIsRevoked(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		s.stock("cap", 100)
		secrets := map[string]string{}
		for _, scope := range []string{"metrics", "read", "sell", "admin"} {
			secrets[scope] = s.createKey("for-"+scope, scope)
		}
		placed := s.place(order("cap", 1))

		readers, sellers, admins := []string{"read", "sell", "admin"}, []string{"sell", "admin"}, []string{"admin"}
		for _, route := range []struct {
			request request
			allowed []string
			gives   outcome
		}{
			{inventory("cap"), readers, isOK},
			{get("/orders"), readers, isOK},
			{placed.get(), readers, isOK},
			{order("cap", 1), sellers, isCreated},
			{deduct("cap", 1), sellers, isOK},
			{placed.extend(900), sellers, isOK},
			{Order{ID: "1"}.pay(), sellers, "not_found"},
			{Order{ID: "1"}.fulfill(), sellers, "not_found"},
			{Order{ID: "1"}.cancel(), sellers, "not_found"},
			{adjust("cap", 10), admins, isOK},
			{product("scarf", "scarf", unitPrice, 1), admins, isCreated},
			{patch("/products/scarf", object{"title": "Scarf"}), admins, isOK},
			{patch("/variants/cap", object{"price": 1}), admins, isOK},
			{get("/audit"), admins, isOK},
		} {
			for _, wrong := range []string{"", "guess", operatorKey + "x", secrets["admin"] + "x"} {
				s.send(route.request.as(wrong)).want(t, "unauthorized")
			}
			for scope, secret := range secrets {
				if slices.Contains(route.allowed, scope) {
					s.send(route.request.as(secret)).want(t, route.gives)
				} else {
					s.send(route.request.as(secret)).want(t, "forbidden")
				}
			}
		}
		s.wantStock(t, "cap", Stock{Available: 105, Held: 3, Sold: 2})

		listed := s.run("key", "list").wantSuccess(t)
		var stored string
		check(t, s.database().QueryRow("SELECT GROUP_CONCAT(CONCAT(hash, name)) FROM operator_keys").Scan(&stored))
		for scope, secret := range secrets {
			if strings.Contains(listed+stored, secret) {
				t.Errorf("the %s key's secret is listed or stored", scope)
			}
		}

		for line := range strings.Lines(listed) {
			if strings.Contains(line, "for-sell") {
				id := strings.Fields(line)[0]
				s.run("key", "revoke", id).wantSuccess(t)
				s.run("key", "revoke", id).wantFailure(t, "no key "+id)
			}
		}
		for _, n := range s.nodes {
			eventually(t, "the revoked key stops working", func() bool {
				return n.send(inventory("cap").as(secrets["sell"])).outcome() == "unauthorized"
			})
			n.send(inventory("cap").as(secrets["read"])).want(t, isOK)
		}
	})
}

// revokeDuringARead holds back MySQL's answer that a key exists until a second after the key is gone.
func (s *testShop) revokeDuringARead(t *testing.T, w *wire) {
	n, use := s.nodes[0], inventory("cap").as(s.createKey("doomed", "read"))
	answered, release, ended := make(chan struct{}), make(chan struct{}), make(chan struct{})
	defer close(ended)
	w.breakAt(func(packet []byte, node, server net.Conn) {
		_, _ = server.Write(packet) // a failure leaves the request unanswered, which fails the test
		head, _ := readMySQLPacket(server)
		close(answered)
		<-release
		_, _ = node.Write(head)
		go func() { _, _ = io.Copy(server, node) }()
		go func() { _, _ = io.Copy(node, server) }()
		<-ended
	}, "operator_keys", "WHERE hash")
	slow := n.flood(1, use)
	await(t, "the key is read", answered)
	_, err := s.database().Exec("DELETE FROM operator_keys WHERE name = 'doomed'")
	check(t, err)
	time.Sleep(time.Second)
	close(release)
	await(t, "the slow request is answered", slow)
	n.send(use).want(t, "unauthorized")
}
