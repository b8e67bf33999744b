package store

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
)

const maxReplicas = 32

// Replicas name the servers that may take reads off the primary.
type Replicas struct {
	URLs        []string // each may list several hosts
	Connections int      // to each
}

// A rotation takes a database's replicas in turn.
type rotation struct {
	replicas []*replica
	turn     atomic.Uint64
	stop     context.CancelFunc
	watching sync.WaitGroup
}

// UseReplicas lets [Offload] read from replicas, and must follow UseBreakers.
// It fails only for bad settings: one that is down joins when it can.
func (db *DB) UseReplicas(settings Replicas) error {
	switch {
	case len(settings.URLs) == 0:
		return nil
	case !IsMySQL(db.Name):
		return errors.New("--replica needs a mysql:// URL in --db")
	case settings.Connections < 1:
		return errors.New("--replica-connections must be at least 1")
	}
	ctx, stop := context.WithCancel(context.Background())
	db.rotation = &rotation{stop: stop}
	for _, url := range settings.URLs {
		config, hosts, err := parseMySQL(url)
		switch {
		case err != nil:
			return fmt.Errorf("--replica: %w", err)
		case config.DBName != db.ShortName():
			return fmt.Errorf("--replica names the database %s, but --db names %s", config.DBName, db.ShortName())
		case len(db.rotation.replicas)+len(hosts) > maxReplicas:
			return fmt.Errorf("--replica names more than %d hosts", maxReplicas)
		}
		for _, host := range hosts {
			r, err := newReplica(db, config, host, settings.Connections)
			if err != nil {
				return err
			}
			db.rotation.replicas = append(db.rotation.replicas, r)
			db.rotation.watching.Go(func() { r.watch(ctx, db) })
		}
	}
	return nil
}

// Offload runs read on a replica that has everything the primary had committed
// when Offload was called, or else on the primary. So it is never behind, and
// the proof costs two round trips: use it for searches, lists and reports. read
// must only read, and may be run twice.
func Offload[T any](ctx context.Context, db *DB, read func(context.Context, *DB) (T, error)) (result T, err error) {
	r, contact := db.rotation.next()
	if r == nil {
		return read(ctx, db)
	}
	at, err := db.position(ctx)
	if err != nil {
		return read(ctx, db)
	}
	attempt, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(contact, cancel)()
	if err = reach(attempt, r.db.readers, at); err == nil {
		result, err = read(attempt, r.db)
		if _, failed := errors.AsType[*Fault](err); !failed {
			return result, err
		}
	}
	if ctx.Err() == nil {
		r.breaker.Record(err)
	}
	return read(ctx, db)
}

// next returns a replica that is in the rotation, if any, and a context that ends if it stops answering.
func (r *rotation) next() (*replica, context.Context) {
	if r == nil {
		return nil, nil
	}
	for range r.replicas {
		replica := r.replicas[r.turn.Add(1)%uint64(len(r.replicas))]
		if contact := replica.contact.Load(); contact != nil && replica.breaker.Closed() {
			return replica, *contact
		}
	}
	return nil, nil
}

func (r *rotation) close() (err error) {
	if r == nil {
		return nil
	}
	r.stop()
	r.watching.Wait()
	for _, replica := range r.replicas {
		err = errors.Join(err, replica.db.readers.Close(), replica.probe.Close())
	}
	return err
}
