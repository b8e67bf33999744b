package shop

import "time"

// A Book is the part of the shop that one batch works on: the rows that its
// commands named, and what they have changed. It lives for one transaction.
type Book struct {
	// Now is read again once the rows are locked, so that time spent waiting for
	// a lock cannot make a decision stale.
	Now time.Time

	Identity

	// Package store lists every table once, in the order in which they are locked.
	Shoppers      Rows[ShopperID, Shopper]
	Orders        Rows[ID, Order]
	Sales         Rows[ID, Sale]
	Draws         Rows[ID, Draw]
	Entrants      Rows[Digest, Entrant]
	Entries       Rows[ID, Entry]
	Blocks        Rows[ID, Block]
	Products      Rows[Handle, Product]
	Coupons       Rows[CouponCode, Coupon]
	Variants      Rows[SKU, Variant]
	Profiles      Rows[ID, Profile]
	BlockKeys     Rows[Digest, BlockKey]
	Staff         Rows[ID, Staff]
	Services      Rows[ID, StoredServices]
	OperatorKeys  Rows[ID, OperatorKey]
	Wishlists     Rows[ShopperID, Wishlist]
	Waitlists     Rows[SKU, Waitlist]
	Subscriptions Rows[Digest, Subscriber]
	Tasks         Rows[ID, Task]
	Attention     Rows[ID, Attention]
	Rooms         Rows[ID, Room]
	Tickets       Rows[Digest, Ticket]
	Tallies       Rows[TallyKey, Tally]
	Webhooks      Rows[ID, Webhook]
	Recipients    Rows[Origin, Recipient]

	// Read after the locks.
	Members  Rows[MemberKey, Member]
	Receipts Rows[Digest, Receipt]
	Ledgers  Rows[ID, Ledger]
	Settings Settings

	// Only ever added to.
	Answers     Rows[ID, Answer]
	ChangeLog   Rows[ID, ChangeLogEntry]
	Movements   []Movement
	Handovers   []Handover
	Events      []Event
	Reindexings []Reindexing

	newID    func() ID
	bundleID ID
	changes  int
	extra    int // bytes
}

// NewBook returns an empty Book that takes the ids of new rows from newID.
func NewBook(newID func() ID) *Book { return &Book{newID: newID} }

// SetClock sets Now, which never goes back.
func (b *Book) SetClock(now time.Time) {
	if now = now.UTC().Truncate(time.Millisecond); now.After(b.Now) {
		b.Now = now
	}
}

// NewID returns an id for a new row.
func (b *Book) NewID() ID { return b.newID() }

// BundleID is the id of the Book's events, which is taken when it is first asked for.
func (b *Book) BundleID() ID {
	if b.bundleID == 0 {
		b.bundleID = b.newID()
	}
	return b.bundleID
}

// Changes counts what has been done to the Book. At zero there is nothing to save.
func (b *Book) Changes() int { return b.changes }

// ExtraBytes is how much more the commands have written than [SizeOf] could foresee.
func (b *Book) ExtraBytes() int { return b.extra }

// Keys returns the Keys through which commands ask for this Book's rows.
func (b *Book) Keys() *Keys { return &Keys{book: b} }

// BlockedBy returns the first row that needs names and that was left out of the
// Book because someone else has it locked, or nil.
func (b *Book) BlockedBy(needs func(*Keys)) *LockedRow {
	keys := b.Keys()
	needs(keys)
	return keys.blocked
}

// Keys collects the rows that commands need. Each method names one row and,
// once that row has been loaded, the rows that it leads to.
type Keys struct {
	book    *Book
	blocked *LockedRow
	peek    bool // the rows are only read, and are not locked
}

func (k *Keys) peeking() *Keys { return &Keys{book: k.book, peek: true} }

// Order locks an order, the variants on it and the tallies that it counts in, and reads its ledger.
func (k *Keys) Order(id ID) {
	if order := k.book.Orders.want(k, id); order != nil {
		for i := range order.Items {
			k.Variant(order.Items[i].SKU)
		}
		k.claims(order.Claims...)
		if len(order.Claims) > 0 && order.Status.place() != Sold {
			k.firstOrder(order.Shopper) // for canRetake
		}
	}
	k.book.Ledgers.want(k, id)
}

// Product locks a product, its variants and the catalog version.
func (k *Keys) Product(handle Handle) {
	if product := k.book.Products.want(k, handle); product != nil {
		for _, choice := range product.Choices {
			k.Variant(choice.SKU)
		}
	}
	k.Profile()
}

// Variant locks a variant.
func (k *Keys) Variant(sku SKU) { k.book.Variants.want(k, sku) }

// Profile locks the shop's settings and catalog version, to change them.
// Reading [Book.Settings] needs no lock.
func (k *Keys) Profile() { k.book.Profiles.want(k, ProfileID) }
