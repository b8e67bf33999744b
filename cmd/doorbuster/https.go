package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"doorbuster/internal/api"
	"doorbuster/internal/guard"
)

// httpsFlags say where serve listens, and whether it speaks HTTPS itself.
type httpsFlags struct {
	Listen     string   `help:"The address to listen on: ${listen}, or with --domain :443." placeholder:"HOST:PORT"`
	Domain     []string `help:"Serve HTTPS for this name, with an automatic certificate. Using it accepts the authority's terms. Repeatable." placeholder:"NAME"`
	ListenHTTP string   `name:"listen-http" default:":80" help:"With --domain, the address that redirects to HTTPS." placeholder:"HOST:PORT"`
	CertDir    string   `default:"doorbuster-certificates" help:"Where certificates and their keys are kept." placeholder:"DIR"`
	ACMEURL    string   `name:"acme-url" help:"The directory of a certificate authority other than Let's Encrypt." placeholder:"URL"`
	ACMEEmail  string   `name:"acme-email" help:"Where the authority can write to you." placeholder:"ADDRESS"`
}

// publicURL is where the flags say that shoppers come, if they do.
func (f httpsFlags) publicURL() string {
	if len(f.Domain) == 0 {
		return ""
	}
	return "https://" + f.Domain[0]
}

// listen returns the listener that the flags describe. With a domain it also
// redirects plain HTTP, until ctx ends.
func (f httpsFlags) listen(ctx context.Context, trusted []guard.Proxy, log *slog.Logger) (net.Listener, error) {
	if len(f.Domain) == 0 {
		return listenOn(ctx, cmp.Or(f.Listen, defaultListen), trusted...)
	}
	for _, name := range f.Domain {
		if !strings.Contains(name, ".") || strings.ContainsAny(name, ":/* ") || net.ParseIP(name) != nil {
			return nil, fmt.Errorf("--domain %q is not a name such as shop.example.com", name)
		}
	}
	certificates := &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(f.Domain...), Cache: autocert.DirCache(f.CertDir),
		Client: &acme.Client{DirectoryURL: f.ACMEURL}, Email: f.ACMEEmail,
	}
	secure, err := listenOn(ctx, cmp.Or(f.Listen, ":443"), trusted...)
	if err != nil {
		return nil, err
	}
	plain, err := listenOn(ctx, cmp.Or(f.ListenHTTP, ":80"), trusted...)
	if err != nil {
		return nil, errors.Join(err, secure.Close())
	}
	redirects := api.NewServer(certificates.HTTPHandler(nil), log)
	go func() { _ = redirects.Serve(plain) }() // it ends only when it is closed
	context.AfterFunc(ctx, func() { _ = redirects.Close() })
	return tls.NewListener(secure, certificates.TLSConfig()), nil
}

func listenOn(ctx context.Context, address string, trusted ...guard.Proxy) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return guard.LimitConnections(listener, trusted), nil
}
