package shop

import (
	"cmp"
	"fmt"
	"slices"
)

// Rows is one table's part of a [Book]. Its exported methods are for the code
// that loads and saves it; the rules use the others.
type Rows[K cmp.Ordered, V any] struct {
	slots  map[K]*slot[V]
	wanted []K // named, and not yet asked of the database
	peeked []K // the same, for rows that are only read
	dirty  []K
	leads  bool // some of wanted may name more rows to lock
}

type slot[V any] struct {
	row    *V   // nil when there is no such row
	stored bool // the database has the row
	dirty  bool
	stuck  *LockedRow // someone else has the lock, and row is as last committed
	peeked bool       // read without a lock, so it cannot be changed
}

// A LockedRow says where to wait for a row that someone else has locked. Only
// the code that loads a Book looks inside.
type LockedRow struct {
	Table, Column string
	Key           any
}

// Wanted reports whether rows have been named since the last TakeWanted.
func (r *Rows[K, V]) Wanted() bool { return len(r.wanted) > 0 }

// Leads reports whether the rows that are wanted may name others that have to be locked next.
func (r *Rows[K, V]) Leads() bool { return r.leads }

// TakeWanted returns the keys that are still to be loaded, in lock order.
func (r *Rows[K, V]) TakeWanted() []K {
	keys := r.wanted
	r.wanted, r.leads = nil, false
	slices.Sort(keys)
	return keys
}

// TakePeeked returns the keys that are still to be read, and need no lock.
func (r *Rows[K, V]) TakePeeked() []K {
	keys := slices.DeleteFunc(r.peeked, func(key K) bool { return !r.slots[key].peeked })
	r.peeked = nil
	return keys
}

// Found supplies a row that was named.
func (r *Rows[K, V]) Found(key K, row *V) {
	s := r.slot(key)
	s.row, s.stored = row, true
}

// Exists supplies a wanted row as last committed. If it was not Found, someone
// else has it locked: commands that want it are [Book.BlockedBy] it, and those
// that only peek get this copy.
func (r *Rows[K, V]) Exists(key K, row *V, where LockedRow) {
	if s := r.slot(key); s.row == nil {
		s.row, s.stuck = row, new(where)
	}
}

// Dirty returns what has to be saved.
func (r *Rows[K, V]) Dirty() (added, changed []*V, removed []K) {
	for _, key := range r.dirty {
		switch s := r.slots[key]; {
		case s.row != nil && s.stored:
			changed = append(changed, s.row)
		case s.row != nil:
			added = append(added, s.row)
		case s.stored:
			removed = append(removed, key)
		}
	}
	return added, changed, removed
}

// peek names a row that will only be read, and returns it if it has been.
func (r *Rows[K, V]) peek(key K) *V {
	s, named := r.slots[key]
	if !named {
		s = r.open(key)
		s.peeked, r.peeked = true, append(r.peeked, key)
	}
	return s.row
}

// want names a row to lock, and returns it if it has been loaded.
func (r *Rows[K, V]) want(keys *Keys, key K) *V {
	r.leads = true
	return r.wantLeaf(keys, key)
}

// wantLeaf is want for a row that will name no lock but those of tallies. The next tables' locks need not wait for it.
func (r *Rows[K, V]) wantLeaf(keys *Keys, key K) *V {
	if keys.peek {
		return r.peek(key)
	}
	s, named := r.slots[key]
	if !named || s.peeked {
		r.open(key)
		r.wanted = append(r.wanted, key)
		return nil
	}
	if s.stuck != nil {
		keys.blocked = cmp.Or(keys.blocked, s.stuck)
		return nil
	}
	return s.row
}

// get returns a row that was named, or nil if the shop has none.
func (r *Rows[K, V]) get(key K) *V {
	if len(r.wanted)+len(r.peeked) > 0 {
		panic(fmt.Sprintf("shop: rows of %T were named and not loaded", (*V)(nil)))
	}
	return r.slot(key).row
}

// ifLoaded is get for a row that may not have been named.
func (r *Rows[K, V]) ifLoaded(key K) *V {
	if s := r.slots[key]; s != nil {
		return s.row
	}
	return nil
}

// put marks a row as new or changed, or as removed if it is nil.
func (r *Rows[K, V]) put(book *Book, key K, row *V) {
	s, named := r.slots[key]
	if !named {
		s = r.open(key)
	}
	if s.peeked || s.stuck != nil || !named && row == nil {
		panic(fmt.Sprintf("shop: %T %v was changed without its lock", row, key))
	}
	if !s.dirty {
		r.dirty = append(r.dirty, key)
	}
	s.row, s.dirty = row, true
	book.changes++
}

func (r *Rows[K, V]) open(key K) *slot[V] {
	if r.slots == nil {
		r.slots = map[K]*slot[V]{}
	}
	s := new(slot[V])
	r.slots[key] = s
	return s
}

// slot panics on a row that nobody named: answering "not found" would hide the
// mistake. The batch is rolled back and the command fails alone.
func (r *Rows[K, V]) slot(key K) *slot[V] {
	s, named := r.slots[key]
	if !named {
		panic(fmt.Sprintf("shop: %T %v was not named in Needs", (*V)(nil), key))
	}
	return s
}
