package app

import (
	"context"
	"sync/atomic"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/cache"
	"doorbuster/internal/cluster"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

const (
	// A node trusts what it remembers only while its last look at the
	// revocations is recent. So a revoked token stops within a second, even on
	// a node that cannot look.
	revocationsEvery = 250 * time.Millisecond
	revocationsTrust = 900 * time.Millisecond
	revocationsStep  = 5000

	maxCachedTokens = 100_000
	tokenCacheLife  = 30 * time.Minute
)

// sessions recognises shoppers' tokens.
type sessions struct {
	db     *store.DB
	signer auth.Signer

	known       *cache.Cache[shop.Digest, standing]
	shared      *cluster.Cache[sharedStanding]
	changes     auth.Changes
	endedGuests auth.Filter // spares every other guest a read, and a place in known

	revoked  revocationLog
	polledAt atomic.Pointer[time.Time]
}

// A standing is what the database said of a token.
type standing struct {
	caller  auth.Caller // nobody, if the token is unknown or has ended
	subject shop.Digest // whose revocation, besides the token's own, outdates this
	asOf    int64
}

func newSessions(ctx context.Context, db *store.DB, shared *cluster.Cache[sharedStanding]) (*sessions, error) {
	signer, err := db.Signer(ctx)
	known := cache.New[shop.Digest](cache.Options[standing]{Entries: maxCachedTokens, Life: tokenCacheLife})
	return &sessions{db: db, signer: signer, shared: shared, known: known}, err
}

func deadToken() error {
	return shop.Refuse(shop.CodeUnauthorized, "the token is unknown, has expired or has been signed out")
}

func (s *sessions) authenticate(ctx context.Context, secret string) (auth.Caller, error) {
	now := time.Now()
	token, ok := s.signer.Read(secret, now)
	if !ok {
		return auth.Caller{}, deadToken()
	}
	digest, polledAt := token.Digest(), s.polledAt.Load()
	current := polledAt != nil && now.Sub(*polledAt) < revocationsTrust
	if current && token.Kind == auth.GuestToken && !s.endedGuests.MayHold(digest) {
		return auth.GuestCaller(digest), nil
	}
	known, ok := s.known.GetIfPresent(digest)
	if !ok || !current || s.changes.Since(known.asOf, digest) || s.changes.Since(known.asOf, known.subject) {
		find := s.load
		if current {
			find = s.fetch
		}
		var err error
		if known, err = find(ctx, token.Kind, digest); err != nil {
			return auth.Caller{}, err
		}
		s.known.Set(digest, known)
	}
	if known.caller.Shopper == "" {
		return auth.Caller{}, deadToken()
	}
	return known.caller, nil
}

func (s *sessions) load(ctx context.Context, kind auth.TokenKind, token shop.Digest) (found standing, err error) {
	ctx, cancel := context.WithTimeout(ctx, credentialReadTimeout)
	defer cancel()
	found = standing{subject: token, asOf: s.changes.Now()}
	if kind == auth.GuestToken {
		ended, err := s.db.Revocation(ctx, token)
		if ended == nil {
			found.caller = auth.GuestCaller(token)
		}
		return found, err
	}

	session, err := s.db.Session(ctx, token)
	if session == nil || err != nil {
		return found, err
	}
	caller := auth.ShopperCaller(session.Shopper, token)
	caller.FormerName, caller.Login, caller.Verified = string(session.Guest), session.Login, true
	if session.Login != "" {
		account, err := s.db.Account(ctx, session.Login)
		if err != nil || account == nil || !account.Honours(session) {
			return found, err
		}
		caller.Verified = account.Verified
	}
	found.caller, found.subject = caller, session.Shopper.Subject()
	return found, nil
}

// note applies a revocation. The node that made it does so at once, and the others when they poll.
func (s *sessions) note(revocation shop.Revocation) {
	if revocation.OfGuest {
		s.endedGuests.Add(revocation.Subject)
	}
	s.changes.Note(revocation.Subject)
}

func (s *sessions) noteShopper(shopper shop.ShopperID) { s.changes.Note(shopper.Subject()) }

// poll reads the revocations that are new to this node: the first time, all of them.
func (s *sessions) poll(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, credentialReadTimeout)
	defer cancel()
	for {
		asked, moment := time.Now(), s.changes.Now()
		found, err := s.db.RevocationsAfter(ctx, shop.ID(s.revoked.last.Load()), revocationsStep)
		if err != nil {
			return err
		}
		for _, revocation := range found {
			s.revoked.add(revocation)
			s.note(*revocation)
		}
		if len(found) < revocationsStep {
			s.revoked.polledFrom.Store(moment)
			s.polledAt.Store(&asked)
			return nil
		}
	}
}
