package app

import (
	"cmp"
	"context"
	"slices"
	"time"

	"doorbuster/internal/auth"
	"doorbuster/internal/commit"
	"doorbuster/internal/paging"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
	"doorbuster/internal/task"
)

const (
	searchTimeout = 15 * time.Minute
	searchWait    = 10 * time.Second // for a search, before the caller is told that it is under way

	// A search of more than smallSearch orders and entries is not repeated for every reader.
	smallSearch = 20_000
	// RecentSearch is how long it answers those who ask for a new one, among them the one who waited for it.
	RecentSearch = time.Minute

	dropStep = 50 // orders or entries in one command
)

// Duplicates is finding those who buy or enter more than once, and blocking them.
type Duplicates struct {
	*Core
	staff *Staff

	unsaved unsavedHints
}

// A DuplicatePage is some groups of a search.
type DuplicatePage struct {
	Page[shop.DuplicateGroup]
	shop.DuplicateCounts
	Searching bool `json:"-"` // comes with the refusal of a search that is still under way
}

// Reused reports whether a search is so large that it is not repeated for every reader.
func (p DuplicatePage) Reused() bool { return p.Searched > smallSearch }

// Groups returns a page of a sale's duplicates. The first page searches anew, unless the sale is large and a search
// of it has finished since a time. A search that takes long is refused as unavailable, and goes on.
func (d *Duplicates) Groups(ctx context.Context, sale shop.ID, since time.Time, after string, limit int) (page DuplicatePage, err error) {
	if _, err := d.db.Sale(ctx, sale); err != nil {
		return page, err
	}
	search, err := d.db.DuplicateSearch(ctx, sale)
	from := 0
	switch {
	case err != nil:
	case after != "":
		from, err = search.Group(after)
		from++
	case search == nil || search.Searched <= smallSearch || search.FinishedAt.Before(since):
		search, err = d.search(ctx, sale)
	}
	if err != nil {
		return page, err
	} else if search == nil {
		return DuplicatePage{Searching: true}, shop.Refuse(shop.CodeUnavailable, "the sale is being searched for duplicates; ask again in a moment")
	}
	groups := paging.Of(search.Groups[from:], limit, func(g shop.DuplicateGroup) string { return g.ID })
	return DuplicatePage{Page: groups, DuplicateCounts: search.DuplicateCounts}, nil
}

// search has a task search a sale, and waits a while for it, after which it returns nil. Only one is asked for at a time.
func (d *Duplicates) search(ctx context.Context, sale shop.ID) (*shop.DuplicateSearch, error) {
	if err := d.saveHints(ctx); err != nil {
		return nil, err
	}
	start := time.Now().Truncate(time.Millisecond)
	for seen := (time.Time{}); time.Since(start) < searchWait; {
		askedAt, beganAt, err := d.db.DuplicateSearchTimes(ctx, sale)
		if err != nil {
			return nil, err
		}
		now, finished := time.Now(), !beganAt.Before(askedAt)
		if finished && !seen.IsZero() {
			// A small search that was under way when the caller came may lack what they have just done.
			if search, err := d.db.DuplicateSearch(ctx, sale); err != nil || search != nil && (!beganAt.Before(start) || search.Searched > smallSearch) {
				return search, err
			}
		}
		if seen = now; finished || now.Sub(askedAt) >= searchTimeout {
			at := latest(now, beganAt.Add(time.Millisecond)) // another node's clock may be ahead
			if err := d.db.AskDuplicateSearch(sale, &shop.Task{ID: d.newID(), Kind: shop.TaskFindDuplicates, Subject: sale.String(), Due: now, CreatedAt: at}); err != nil {
				return nil, err
			}
		}
		if err := pollAgain(ctx, start); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (d *Duplicates) workSearches(ctx context.Context) {
	d.work(ctx, task.Worker{Kind: shop.TaskFindDuplicates, Slots: 1, Attempts: 5, Timeout: searchTimeout, Do: func(ctx context.Context, t *shop.Task) error {
		sale, err := d.db.Sale(ctx, shop.IDOf(t.Subject))
		if err != nil {
			return err
		}
		if _, beganAt, err := d.db.DuplicateSearchTimes(ctx, sale.ID); err != nil || !beganAt.Before(t.CreatedAt) {
			return err // several asked at once
		}
		search, err := store.Offload(ctx, d.db, func(ctx context.Context, db *store.DB) (*shop.DuplicateSearch, error) {
			return db.FindDuplicates(ctx, sale, latest(time.Now(), t.CreatedAt))
		})
		if err != nil {
			return err
		}
		search.FinishedAt = time.Now()
		return d.db.SaveDuplicateSearch(sale.ID, search)
	}})
}

// Group returns a group of a sale's latest search.
func (d *Duplicates) Group(ctx context.Context, sale shop.ID, id string) (*shop.DuplicateGroup, error) {
	search, err := d.db.DuplicateSearch(ctx, sale)
	if err != nil {
		return nil, err
	}
	at, err := search.Group(id)
	if err != nil {
		return nil, err
	}
	return &search.Groups[at], nil
}

// A Duplicate is an order or an entry of a group, as it is now.
type Duplicate struct {
	ID shop.ID
	shop.BlockedPerson
	Order *shop.Order // one of these is nil
	Entry *shop.Entry
}

// Members reads a range of a group's members.
func (d *Duplicates) Members(ctx context.Context, group *shop.DuplicateGroup, from, limit int) (members []Duplicate, err error) {
	orderIDs, entryIDs := membersOf(group, from, limit)
	orders, err := d.db.OrdersByID(ctx, orderIDs)
	if err != nil {
		return nil, err
	}
	for _, o := range orders {
		members = append(members, Duplicate{ID: o.ID, Order: o, BlockedPerson: shop.BlockedPerson{Email: o.Email, Shopper: o.Shopper, Address: o.Address}})
	}
	entries, err := d.db.EntriesByID(ctx, entryIDs)
	for _, id := range entryIDs {
		if e := entries[id]; e != nil {
			members = append(members, Duplicate{ID: id, Entry: e, BlockedPerson: shop.BlockedPerson{Email: e.Email, Shopper: e.Shopper, Address: e.Address}})
		}
	}
	return members, err
}

// membersOf returns copies of a range of a group's ids.
func membersOf(group *shop.DuplicateGroup, from, limit int) (orders, entries []shop.ID) {
	part := func(ids []shop.ID, from int) []shop.ID {
		return slices.Clone(ids[min(max(from, 0), len(ids)):min(max(from+limit, 0), len(ids))])
	}
	return part(group.OrderIDs, from), part(group.EntryIDs, from-len(group.OrderIDs))
}

// A Keep is an operator's decision about a group.
type Keep struct {
	ID    shop.ID `json:"id" doc:"The order or entry to keep."`
	Block bool    `json:"block,omitzero" doc:"Also block the whole group from further orders in sales, and from draws. What is kept stands."`
}

// Kept says what a decision did.
type Kept struct {
	shop.Dropped
	Blocked int `json:"blocked" doc:"People who were not blocked before."`
}

// KeepOne keeps one member of a group, and cancels or excludes the rest. It goes in steps, and can be repeated.
func (d *Duplicates) KeepOne(ctx context.Context, caller auth.Caller, sale shop.ID, groupID string, keep Keep) (kept Kept, err error) {
	group, err := d.Group(ctx, sale, groupID)
	if err != nil {
		return kept, err
	}
	members := group.Members()
	switch {
	case group.Hint:
		return kept, shop.Refuse(shop.CodeWrongState, "they share only a network address, which is no reason to drop them; cancel or exclude them one by one")
	case !slices.Contains(members, keep.ID):
		return kept, shop.Invalid("choose one of the group's orders or entries to keep")
	}
	ctx = context.WithoutCancel(ctx) // a second click drops the first one's connection
	isKept := func(id shop.ID) bool { return id == keep.ID }
	for from := 0; from < len(members); from += dropStep {
		orders, entries := membersOf(group, from, dropStep)
		dropped, err := commit.Run(ctx, d.lanes.payments, shop.DropDuplicates{
			Sale: sale, Keep: keep.ID, KeepIsEntry: slices.Contains(group.EntryIDs, keep.ID),
			Orders: slices.DeleteFunc(orders, isKept), Entries: slices.DeleteFunc(entries, isKept),
		})
		if err != nil {
			return kept, err
		}
		kept.Add(dropped)
	}
	if keep.Block {
		kept.Blocked, err = d.blockGroup(ctx, caller, sale, group)
	}
	return kept, err
}

// Exclude has a draw pass an entry over, or lets it back in.
func (d *Duplicates) Exclude(ctx context.Context, exclude shop.ExcludeEntry) (shop.Entry, error) {
	return commit.Run(ctx, d.lanes.payments, exclude)
}

// Readmit lets a group's excluded entries back in, except those that the draw has passed over.
func (d *Duplicates) Readmit(ctx context.Context, sale shop.ID, groupID string) error {
	group, err := d.Group(ctx, sale, groupID)
	if err != nil {
		return err
	}
	for step := range slices.Chunk(group.EntryIDs, sweepStep) {
		err = cmp.Or(err, runEach(ctx, d.lanes.upkeep, step, func(id shop.ID) shop.Command[shop.Entry] { return shop.ExcludeEntry{Sale: sale, Entry: id} }))
	}
	return err
}
