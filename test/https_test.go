package test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"
)

// loopbackDNS answers every name with 127.0.0.1.
func loopbackDNS(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		_ = dns.ActivateAndServe(listener, nil, dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
			answer := new(dns.Msg).SetReply(query)
			if asked := query.Question[0]; asked.Qtype == dns.TypeA {
				answer.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: asked.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: net.IPv4(127, 0, 0, 1)}}
			}
			_ = w.WriteMsg(answer)
		}))
	}()
	return listener.Addr().String()
}

func unusedAddress(t *testing.T) *net.TCPAddr {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr)
}

func TestDomainGetsACertificateAndKeepsIt(t *testing.T) {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	const domain = "shop.example.test"
	secure, plain, folder := unusedAddress(t), unusedAddress(t), t.TempDir()
	quiet, orders := log.New(io.Discard, "", 0), db.NewMemoryStore()
	authority := ca.New(quiet, orders, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {}})
	front := wfe.New(quiet, orders, va.New(quiet, plain.Port, secure.Port, false, loopbackDNS(t), orders), authority, []string{"pebble.test"}, false, false, 1, 1)
	pebble := httptest.NewTLSServer(front.Handler())
	defer pebble.Close()
	trust := filepath.Join(folder, "pebble.pem")
	check(t, os.WriteFile(trust, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pebble.Certificate().Raw}), 0o600))

	s := newShop(t, filepath.Join(folder, "shop.db"))
	s.start(serve(s.dbURL, "--domain", domain, "--listen", secure.String(), "--listen-http", plain.String(),
		"--acme-url", pebble.URL+wfe.DirectoryPath, "--cert-dir", filepath.Join(folder, "certificates")).withEnv("SSL_CERT_FILE=" + trust))

	roots := x509.NewCertPool()
	roots.AddCert(authority.GetRootCert(0).Cert)
	fetch := func(url string, at *net.TCPAddr) (status int, location string, err error) {
		browser := &http.Transport{
			TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
			DialContext: func(context.Context, string, string) (net.Conn, error) { return net.DialTCP("tcp", nil, at) },
		}
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
		check(t, err)
		response, err := browser.RoundTrip(request)
		if err != nil {
			return 0, "", err
		}
		return response.StatusCode, response.Header.Get("Location"), response.Body.Close()
	}
	wantServed := func() {
		t.Helper()
		if status, _, err := fetch("https://"+domain+"/readyz", secure); status != http.StatusOK {
			t.Fatalf("HTTPS gave %d, %v", status, err)
		}
	}
	wantServed()
	if _, to, err := fetch("http://"+domain+"/cart", plain); to != "https://"+domain+"/cart" {
		t.Errorf("plain HTTP leads to %q, %v", to, err)
	}
	if _, _, err := fetch("https://other.example.test/", secure); err == nil {
		t.Error("a name that was not asked for got a certificate")
	}

	pebble.Close()
	s.kill()
	s.restart()
	wantServed()
}
