// Package app owns the use cases and background jobs of one shop. The API and
// the command line call these, and hold no rules of their own. A use case picks
// a lane and a command, or reads; the rules are in package shop.
package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/microcosm-cc/bluemonday"

	"doorbuster/internal/challenge"
	"doorbuster/internal/commit"
	"doorbuster/internal/guard"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// Config says which shop to open, and how.
type Config struct {
	DB     string // a SQLite path or a mysql:// URL
	APIKey string // an admin key besides those in the database; optional
	SetUp  shop.SetUp
	Log    *slog.Logger

	Outside   Outside
	Stripe    StripeConfig
	Backups   Backups
	Challenge challenge.Config
	Cluster   Cluster
	Bulkheads Bulkheads

	// HideProcess keeps memory and CPU out of the metrics: they tell of other shops.
	HideProcess bool
	Throttles   Throttles
}

// An App is one shop, open for business.
type App struct {
	db        *store.DB
	log       *slog.Logger
	newID     func() shop.ID
	keys      *keyring
	html      *bluemonday.Policy
	catalog   *catalog
	watch     profileWatch
	outside   outside
	till      till
	breakers  *guard.Breakers
	throttles throttles
	services  services
	identity
	queueing
	sightings sightings
	backups   backups
	shared

	// Each lane has its own queue and committer, so a flood in one delays no other.
	inventory, orders, payments, upkeep *commit.Lane
	tasks, answers                      *commit.Lane
	carts                               *commit.Lane
	lanes                               []*commit.Lane

	bulkheads   Bulkheads
	results     results
	hideProcess bool

	async      asyncRoom
	importing  importTurn
	exports    atomic.Int64
	auditing   sync.Mutex
	background sync.WaitGroup
	stop       context.CancelFunc
}

// Open opens a shop, creating its database if need be. Close must follow.
func Open(ctx context.Context, config Config) (*App, error) {
	if err := cmp.Or(config.SetUp.Validate(), config.Bulkheads.validate()); err != nil {
		return nil, err
	}
	breakers := guard.NewBreakers(config.Log)
	outside, err := config.Outside.open(breakers)
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, config.DB)
	if err != nil {
		return nil, err
	}
	db.LogFailovers(config.Log)
	db.UseBreakers(breakers)
	a := &App{db: db, log: config.Log, outside: outside, breakers: breakers, html: bluemonday.UGCPolicy(), stop: func() {}}
	a.backups.Backups = config.Backups
	if err := a.open(ctx, config); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) open(ctx context.Context, config Config) (err error) {
	if a.bulkheads, a.hideProcess = config.Bulkheads, config.HideProcess; a.bulkheads.Readers > 0 {
		a.db.LimitReaders(a.bulkheads.Readers)
	}
	if a.throttles, err = config.Throttles.open(); err != nil {
		return err
	}
	if a.keys, err = newKeyring(a.db, config.APIKey); err != nil {
		return err
	}
	if err := a.openCluster(ctx, config.Cluster); err != nil {
		return err
	}
	if err := a.openIdentity(ctx); err != nil {
		return err
	}
	if err := a.openTill(config.Stripe); err != nil {
		return err
	}
	if a.newID, err = a.db.NewIDs(); err != nil {
		return err
	}
	a.inventory, a.orders, a.payments, a.upkeep = a.lane("inventory"), a.lane("orders"), a.lane("payments"), a.lane("upkeep")
	a.carts, a.catalog = a.lane("carts"), newCatalog(a.db, a.sharedShelves)
	a.tasks, a.answers = a.lane("tasks"), a.lane("answers")
	a.accounts = a.lane("accounts")
	if err := a.openQueues(config.Challenge); err != nil {
		return err
	}
	if err := a.openServices(ctx, config); err != nil {
		return err
	}
	if _, err = commit.Run(ctx, a.upkeep, config.SetUp); err != nil {
		return err
	}
	return a.watchProfile(ctx)
}

func (a *App) lane(name string) *commit.Lane {
	limits := a.bulkheads.limits(name)
	if limits.Target > 0 && a.throttles.laneTarget > 0 {
		limits.Target = a.throttles.laneTarget
	}
	lane := commit.NewLane(commit.Config{
		Name: name, DB: a.db, NewID: a.newID, Now: time.Now, Log: a.log.With("lane", name), Limits: limits,
		ProfileChanged: a.watch.advance,
	})
	a.lanes = append(a.lanes, lane)
	return lane
}

// Close answers the commands that were accepted, then closes the database.
func (a *App) Close() error {
	a.stop()
	a.watch.close()
	a.background.Wait()
	for _, lane := range a.lanes {
		lane.Close()
	}
	a.redis.Close()
	return a.db.Close()
}

// Settings returns the shop's settings as last committed.
func (a *App) Settings(ctx context.Context) (shop.Settings, error) {
	profile, err := a.db.Profile(ctx)
	if err != nil {
		return shop.Settings{}, err
	}
	return profile.Settings, nil
}

// EditSettings changes the settings that a JSON object names.
func (a *App) EditSettings(ctx context.Context, object []byte) (shop.Settings, error) {
	return commit.Run(ctx, a.inventory, shop.EditPolicy{JSON: string(object)})
}

// Ready reports whether the database answers.
func (a *App) Ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_, err := a.db.Profile(ctx)
	return err
}

// An Audit is what the books hold, and where they disagree.
type Audit = store.Audit

// Audit checks that every count and sum agrees.
func (a *App) Audit(ctx context.Context) (Audit, error) {
	// One at a time: an audit reads every order, and keeps a connection meanwhile.
	if !a.auditing.TryLock() {
		return Audit{}, shop.Refuse(shop.CodeBusy, "an audit is already running")
	}
	defer a.auditing.Unlock()
	return a.db.Audit(ctx)
}

// Refusal returns what may be told of a use case's error, or nil if it is internal.
func Refusal(err error) *shop.Error {
	if fault, ok := errors.AsType[*store.Fault](err); ok {
		err = commit.Refusal(fault)
	}
	refusal, _ := errors.AsType[*shop.Error](err)
	return refusal
}
