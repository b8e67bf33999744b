// Package topology runs what deploy/compose.yaml describes as processes on one
// Linux machine, from the same scripts and configuration files.
package topology

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"doorbuster/deploy"
	"doorbuster/test/support/servers"
)

// A Topology is servers that share a network, a scratch folder and fresh passwords.
type Topology struct {
	MySQL, Redis, Sentinels, Nodes, Nginx []*Server

	URL       string // of the shop, through Nginx
	APIKey    string
	SecretKey string
	Dir       string // holds each server's files, and its log as NAME.log

	TrustedProxy string // in front of Nginx; none unless it is set before Nginx starts

	network network
	env     []string
	secrets struct{ root, replication, shop, redis string }
	janitor *servers.Process

	mu  sync.Mutex
	all []*Server
}

// Options say how to run a topology.
type Options struct {
	// Isolated gives each server a network namespace, and adds a second Nginx
	// and Keepalived. This process must be in an empty namespace of its own.
	Isolated bool

	Binary string   // doorbuster; built from this module if empty
	Flags  []string // for doorbuster serve
	Listen string   // for Nginx, unless Isolated; any free address if empty
}

// Start runs Nginx, three nodes, a MySQL group of three, and Redis with three Sentinels. Stop must follow.
func Start(ctx context.Context, options Options) (*Topology, error) {
	t, err := New(options.Isolated)
	if err != nil {
		return nil, err
	}
	if err := t.start(ctx, options); err != nil {
		t.Stop()
		return nil, err
	}
	return t, nil
}

func (t *Topology) start(ctx context.Context, options Options) error {
	first, firstCtx := errgroup.WithContext(ctx)
	first.Go(func() error { return t.StartGroup(firstCtx) })
	first.Go(func() error { return t.startRedis(firstCtx) })
	if options.Binary == "" {
		first.Go(func() (err error) {
			options.Binary, err = Build(firstCtx, t.Dir)
			return err
		})
	}
	if err := first.Wait(); err != nil {
		return err
	}
	if err := t.startNodes(ctx, options.Binary, options.Flags); err != nil {
		return err
	}
	if options.Isolated {
		return t.startNginxPair(ctx)
	}
	return t.StartNginx(ctx, options.Listen, addresses(t.Nodes))
}

// New returns a topology without servers, for those who need only a part. Stop must follow.
func New(isolated bool) (t *Topology, err error) {
	t = &Topology{APIKey: rand.Text(), SecretKey: rand.Text() + rand.Text(), TrustedProxy: "none"}
	t.secrets.root, t.secrets.replication, t.secrets.shop, t.secrets.redis = rand.Text(), rand.Text(), rand.Text(), rand.Text()
	// The developer's own settings may name a real database, Redis or mail server.
	t.env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "DOORBUSTER_") || strings.HasPrefix(v, "MYSQL_") || strings.HasPrefix(v, "REDIS_")
	})
	if isolated {
		t.network, err = newNamespaces()
	} else {
		t.network = newLoopback()
	}
	if err != nil {
		return nil, err
	}
	if t.Dir, err = os.MkdirTemp("", "doorbuster-topology-"); err != nil {
		return nil, err
	}
	if t.janitor, err = (servers.Command{Argv: []string{"sleep", "infinity"}, Scratch: t.Dir}).Start(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(t.Dir))
	}
	if err := os.CopyFS(t.file(), deploy.Files); err != nil {
		t.Stop()
		return nil, err
	}
	return t, nil
}

// Stop kills every server, and removes their files.
func (t *Topology) Stop() {
	for _, s := range slices.Backward(t.all) {
		s.Kill()
	}
	t.network.close()
	t.janitor.Kill()
}

// file is the path of a copy of something in deploy/.
func (t *Topology) file(path ...string) string {
	return filepath.Join(t.Dir, "deploy", filepath.Join(path...))
}

// pathTo returns a PATH on which the scripts find programs.
func pathTo(ctx context.Context, programs ...string) (string, error) {
	path := "PATH=" + os.Getenv("PATH")
	for _, program := range programs {
		found, err := servers.Find(ctx, program)
		if err != nil {
			return "", err
		}
		path += string(os.PathListSeparator) + filepath.Dir(found)
	}
	return path, nil
}

// SaveLogs copies every server's log to a folder that outlasts Stop.
func (t *Topology) SaveLogs(dir string) error {
	err := os.MkdirAll(dir, 0o750)
	for _, s := range t.all {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, s.Name+".log"), []byte(s.Log()), 0o600))
	}
	return err
}
