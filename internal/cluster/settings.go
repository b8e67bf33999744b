package cluster

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"math/bits"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/redis/rueidis"
)

const maxConnections = 64

// Settings say which Redis to use, and how.
type Settings struct {
	URL         string
	Connections int           // to each server; every one is pipelined
	Timeout     time.Duration // for one use, with its retries
	Retries     int           // of a read whose connection broke
}

// errURL repeats nothing of the URL: in a mistyped one the password can be anywhere.
var errURL = errors.New("--redis must look like redis://:password@host:6379/0, or rediss:// for TLS; " +
	"write any of @ / ? # % in the password as %40 %2F %3F %23 %25")

func (s Settings) options() (options rueidis.ClientOption, prefix string, err error) {
	switch {
	case s.Connections < 1 || s.Connections > maxConnections || bits.OnesCount(uint(s.Connections)) != 1:
		return options, "", fmt.Errorf("--redis-connections is %d; it must be a power of two from 1 to %d", s.Connections, maxConnections)
	case s.Timeout <= 0:
		return options, "", errors.New("--redis-timeout must be more than zero")
	case s.Retries < 0:
		return options, "", errors.New("--redis-retries cannot be negative")
	}
	if options, prefix, err = parseURL(strings.TrimSpace(s.URL)); err != nil {
		return options, "", err
	}
	options.PipelineMultiplex = cmp.Or(bits.TrailingZeros(uint(s.Connections)), -1)
	options.RingScaleEachConn = queueScale
	options.DisableCache, options.AlwaysPipelining, options.ShuffleInit = true, true, true
	options.RetryDelay = func(attempts int, _ rueidis.Completed, _ error) time.Duration {
		if attempts > s.Retries {
			return -1
		}
		return jitter(5 * time.Millisecond)
	}
	options.ConnWriteTimeout = max(time.Second, s.Timeout)
	options.Dialer.Timeout = options.ConnWriteTimeout
	options.Sentinel.Dialer = options.Dialer
	options.Sentinel.TopologyRefreshInterval = 5 * time.Second
	options.ClusterOption.ShardsRefreshInterval = 5 * time.Second
	return options, prefix, nil
}

// parseURL reads redis[s]://[[user]:password@]host[:port][,host[:port]...][/number][?options].
func parseURL(text string) (options rueidis.ClientOption, prefix string, err error) {
	// net/url takes one host, so the list is cut out first.
	scheme, rest, _ := strings.Cut(text, "://")
	end := strings.IndexAny(rest+"/", "/?#")
	start := strings.LastIndex(rest[:end], "@") + 1
	parsed, err := url.Parse(scheme + "://" + rest[:start] + "host" + rest[end:])
	if err != nil || scheme != "redis" && scheme != "rediss" || strings.ContainsAny(rest[end:], "@#") {
		return options, "", errURL
	}
	query, err := url.ParseQuery(parsed.RawQuery)
	if err != nil {
		return options, "", errURL
	}
	if options.SelectDB, err = strconv.Atoi(cmp.Or(strings.Trim(parsed.Path, "/"), "0")); err != nil || options.SelectDB < 0 {
		return options, "", errURL
	}
	options.Username = parsed.User.Username()
	options.Password, _ = parsed.User.Password()
	if scheme == "rediss" {
		options.TLSConfig = &tls.Config{MinVersion: tls.VersionTLS12}
	}

	prefix, port, hosts := "doorbuster", "6379", strings.Split(rest[start:end], ",")
	options.Sentinel = rueidis.SentinelOption{Username: options.Username, Password: options.Password, TLSConfig: options.TLSConfig}
	for name, values := range query {
		switch value := values[0]; name {
		case "addr":
			hosts = append(hosts, values...)
		case "master_set":
			options.Sentinel.MasterSet, port = value, "26379"
		case "sentinel_password":
			options.Sentinel.Username, options.Sentinel.Password = "", value
		case "prefix":
			prefix = value
		case "ca":
			err = trust(options.TLSConfig, value)
		default:
			err = fmt.Errorf("--redis has no option %q; there are master_set, sentinel_password, addr, ca and prefix", name)
		}
		if err != nil {
			return options, "", err
		}
	}
	for _, host := range hosts {
		address, err := url.Parse("//" + strings.TrimSpace(host))
		if err != nil || address.Hostname() == "" {
			return options, "", errURL
		}
		options.InitAddress = append(options.InitAddress, net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), port)))
	}
	return options, prefix, nil
}

// trust makes the certificates in a file the only ones that may vouch for a server.
func trust(config *tls.Config, path string) error {
	if config == nil {
		return errors.New("--redis names a ca, so it must begin with rediss://")
	}
	certificates, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("the ca of --redis: %w", err)
	}
	if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(certificates) {
		return fmt.Errorf("the ca of --redis: %s holds no PEM certificate", path)
	}
	return nil
}
