package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"runtime"

	"github.com/microcosm-cc/bluemonday"

	"doorbuster/internal/authn"
	"doorbuster/internal/catalog"
	"doorbuster/internal/challenge"
	"doorbuster/internal/cluster"
	"doorbuster/internal/commit"
	"doorbuster/internal/guard"
	"doorbuster/internal/locale"
	"doorbuster/internal/notify"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
	"doorbuster/internal/unpaid"
	"doorbuster/internal/waiting"
)

// Config says which shop to open, and how.
type Config struct {
	DB        string // a SQLite path or a mysql:// URL
	SecretKey string // encrypts the stored secrets; without it a SQLite shop uses its key file
	APIKey    string // an admin key besides those in the database; optional
	SetUp     shop.SetUp
	Log       *slog.Logger

	PublicURL    string         // where shoppers reach the shop
	OwnTLS       bool           // no proxy is needed for HTTPS
	Messages     string         // a directory of message files
	WebhookAllow []netip.Prefix // private addresses that webhooks may reach

	Mail      MailConfig
	Gateways  map[string]string // the values of the adapters' flags, by name
	Challenge challenge.Config
	Backups   Backups
	Cluster   Cluster
	Bulkheads Bulkheads
	Throttles ThrottleConfig

	// TrustMailboxes lets an entry count without a mailed link. It is for the demo, which has no mail server.
	TrustMailboxes bool

	// HideProcess keeps memory and CPU out of the metrics: they tell of other shops.
	HideProcess bool
}

// An App is one shop, open for business. It only wires the subjects together: front ends call those.
type App struct {
	*Core

	Catalog       *Catalog
	Selling       *Selling
	Promotions    *Promotions
	Duplicates    *Duplicates
	Draws         *Draws
	Members       *Members
	Subscriptions *Subscriptions
	Payments      *Payments
	Identity      *Identity
	Proofs        *Proofs
	Staff         *Staff
	Transfer      *Transfer
	Events        *Events
	Mail          *Mail
	Settings      *Settings
	Services      *Services
	Throttles     *Throttles
	Operations    *Operations
	Recovery      *Recovery
	Monitoring    *Monitoring
}

// Open opens a shop, creating its database if need be. Close must follow.
func Open(ctx context.Context, config Config) (_ *App, err error) {
	config.Cluster.Locks = cmp.Or(config.Cluster.Locks, DefaultLockTimes())
	if err := cmp.Or(config.SetUp.Validate(), config.Bulkheads.validate(), config.Cluster.Locks.validate()); err != nil {
		return nil, err
	}
	core := &Core{log: config.Log, breakers: guard.NewBreakers(config.Log), trustsMailboxes: config.TrustMailboxes}
	if core.languages, err = locale.Load(config.Messages); err != nil {
		return nil, err
	}
	if core.publicURL, err = parsePublicURL(config.PublicURL); err != nil {
		return nil, err
	}
	a := &App{Core: core, Throttles: newThrottles(core, config.Throttles)}
	core.lanes.allowance = a.Throttles.storage
	if a.Services, err = newServices(core, config); err != nil { // before a wrong flag can leave a new database behind
		return nil, err
	}
	if core.db, err = store.Open(store.WithLog(ctx, config.Log), config.DB, config.SecretKey); err != nil {
		return nil, err
	}
	core.life, core.stop = context.WithCancel(context.WithoutCancel(ctx))
	if err := a.open(ctx, config); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *App) open(ctx context.Context, config Config) error {
	if err := a.Core.open(ctx, config); err != nil {
		return err
	}
	if err := a.wire(config); err != nil {
		return err
	}
	if err := a.Services.open(ctx); err != nil {
		return err
	}
	if _, err := commit.Run(ctx, a.lanes.upkeep, config.SetUp); err != nil {
		return err
	}
	a.Throttles.start(a.life)
	return a.watchProfile(ctx)
}

// wire makes each subject, after those that it calls.
func (a *App) wire(config Config) error {
	core, times := a.Core, config.Cluster.Locks
	keys, errKeys := authn.NewKeys(a.db, config.APIKey, a.restore)
	tokens, errTokens := authn.NewTokens(a.db, a.tokenSigner, a.redis, a.cacheKey)
	cache, errCache := catalog.New(a.db, a.redis, a.cacheKey)
	if err := cmp.Or(errKeys, errTokens, errCache); err != nil {
		return err
	}

	a.Recovery = &Recovery{Core: core}
	a.Settings = &Settings{Core: core}
	a.Catalog = &Catalog{Core: core, cache: cache, html: bluemonday.UGCPolicy()}
	a.Mail = &Mail{Core: core, services: a.Services, throttles: a.Throttles}
	a.Payments = newPayments(core, a.Services)
	a.Promotions = newPromotions(core, a.Services, a.Payments, a.Throttles)
	a.Staff = &Staff{Core: core, throttles: a.Throttles, keys: keys, passwords: hasher(1, a.Throttles.operatorPasswords)}
	a.Duplicates = &Duplicates{Core: core, staff: a.Staff}
	a.Transfer = &Transfer{Core: core, catalog: a.Catalog, staff: a.Staff, mail: a.Mail}
	a.Selling = &Selling{
		Core: core, rooms: a.Promotions.rooms, services: a.Services, payments: a.Payments, throttles: a.Throttles, staff: a.Staff, mail: a.Mail,
		locks: cluster.NewLocks(a.redis, times.Wait, times.Lease), lockTimes: times, unpaid: unpaid.New(a.db, a.newID), duplicates: a.Duplicates,
	}
	a.Identity = &Identity{
		Core: core, mail: a.Mail, selling: a.Selling, catalog: a.Catalog, throttles: a.Throttles, duplicates: a.Duplicates,
		keys: keys, tokens: tokens, passwords: hasher(max(1, runtime.GOMAXPROCS(0)/2), a.Throttles.passwords),
	}
	a.Proofs = &Proofs{Core: core, services: a.Services, mail: a.Mail, throttles: a.Throttles}
	a.Draws = &Draws{Core: core, services: a.Services, mail: a.Mail, throttles: a.Throttles}
	a.Members = &Members{Core: core}
	a.Subscriptions = &Subscriptions{Core: core, mail: a.Mail, proofs: a.Proofs}
	a.Proofs.subscriptions, a.Identity.subscriptions, a.Identity.members = a.Subscriptions, a.Subscriptions, a.Members
	a.Events = &Events{Core: core, services: a.Services, mail: a.Mail, payments: a.Payments, destinations: notify.Destinations{Allow: config.WebhookAllow}}
	a.Operations = &Operations{Core: core, services: a.Services, throttles: a.Throttles, ownTLS: config.OwnTLS, backups: backups{Backups: config.Backups}}
	a.Monitoring = &Monitoring{
		Core: core, selling: a.Selling, promotions: a.Promotions, throttles: a.Throttles, mail: a.Mail, settings: a.Settings,
		catalog: cache, tokens: tokens, hideProcess: config.HideProcess,
	}
	return nil
}

// StartUpkeep runs until Close the jobs that keep this node up to date and, if
// ofShop, those that some node has to do for the shop. Any number may do them at once.
func (a *App) StartUpkeep(ofShop bool) {
	ctx := a.life
	a.Monitoring.startNodeStats(ctx)
	a.Operations.startWatchingServices(ctx)
	a.every(ctx, authn.PollEvery, "read revocations", a.Identity.tokens.Poll)
	a.Selling.startUnpaidCounts(ctx)
	a.Duplicates.startSavingHints(ctx)
	a.every(ctx, waiting.ShareEvery, "share who is in the queues", a.Promotions.rooms.SharePresence)
	if a.restore().Closed() {
		a.log.Warn("the shop was restored from a backup, and is closed; the console or doorbuster reopen says what may be missing, and reopens it")
	}
	if !ofShop {
		return
	}
	a.every(ctx, reopenEvery, "reopen the shop", a.Recovery.finishReopening)
	a.background.Go(func() { a.Operations.upgradeBackups(a.life) })
	a.every(ctx, indexEvery, "index orders", a.Selling.indexOrders)

	ctx = onlyWhileOpen(ctx)
	a.every(ctx, expireEvery, "expire holds", a.Selling.expireHolds)
	a.every(ctx, admitEvery, "admit shoppers", a.Promotions.admitAll)
	a.every(ctx, indexMovementsEvery, "index movements", a.Transfer.indexMovements)
	a.every(ctx, resizeEvery, "resize stored images", a.Catalog.resizeStoredImages)
	a.Operations.startPruning(ctx)
	a.Operations.startBackups(ctx)
	a.Events.startOutbox(ctx)
	a.Payments.workPayments(ctx)
	a.Promotions.workReports(ctx)
	a.Duplicates.workSearches(ctx)
	a.Promotions.workRecounts(ctx)
	a.Draws.start(ctx)
	a.Subscriptions.start(ctx)
	a.every(ctx, pruneListsEvery, "prune lists of members", a.Members.pruneLists)
	a.Identity.workCodeMail(ctx)
	a.Mail.workMail(ctx, shop.MailOrderLinks, a.Mail.writeOrderLinks)
	a.Mail.workMail(ctx, shop.MailLink, a.Proofs.writeLinkMail)
}
