package store

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"doorbuster/internal/shop"
)

// bookTables is every part of a [shop.Book] that is stored. Rows are locked,
// loaded and saved in this order, so a row may name only rows further down.
var bookTables = []bookTable{
	lockable(accounts, func(b *shop.Book) *shop.Rows[shop.Login, shop.AccountRecord] { return &b.Accounts }),
	lockable(lastRevocation, func(b *shop.Book) *shop.Rows[shop.ID, shop.LastRevocation] { return &b.LastRevocation }),
	lockable(shoppers, func(b *shop.Book) *shop.Rows[shop.ShopperID, shop.Shopper] { return &b.Shoppers }).in(endsRound),
	lockable(orders, func(b *shop.Book) *shop.Rows[shop.ID, shop.Order] { return &b.Orders }).in(endsRound).andSaves(saveLabels).andSaves(saveOrderChanges),
	lockable(sales, func(b *shop.Book) *shop.Rows[shop.ID, shop.Sale] { return &b.Sales }).in(endsRound),
	lockable(draws, func(b *shop.Book) *shop.Rows[shop.ID, shop.Draw] { return &b.Draws }),
	lockable(entrants, func(b *shop.Book) *shop.Rows[shop.Digest, shop.Entrant] { return &b.Entrants }).in(endsRound),
	lockable(entries, func(b *shop.Book) *shop.Rows[shop.ID, shop.Entry] { return &b.Entries }),
	lockable(blocks, func(b *shop.Book) *shop.Rows[shop.ID, shop.Block] { return &b.Blocks }).in(endsRound),
	lockable(products, func(b *shop.Book) *shop.Rows[shop.Handle, shop.Product] { return &b.Products }).in(endsRound).andSaves(saveProductIndex),
	lockable(coupons, func(b *shop.Book) *shop.Rows[shop.CouponCode, shop.Coupon] { return &b.Coupons }),
	lockable(variants, func(b *shop.Book) *shop.Rows[shop.SKU, shop.Variant] { return &b.Variants }),
	lockable(profiles, func(b *shop.Book) *shop.Rows[shop.ID, shop.Profile] { return &b.Profiles }),
	lockable(blockKeys, func(b *shop.Book) *shop.Rows[shop.Digest, shop.BlockKey] { return &b.BlockKeys }),
	lockable(staff, func(b *shop.Book) *shop.Rows[shop.ID, shop.Staff] { return &b.Staff }),
	lockable(services, func(b *shop.Book) *shop.Rows[shop.ID, shop.StoredServices] { return &b.Services }),
	lockable(operatorKeys, func(b *shop.Book) *shop.Rows[shop.ID, shop.OperatorKey] { return &b.OperatorKeys }),
	lockable(wishlists, func(b *shop.Book) *shop.Rows[shop.ShopperID, shop.Wishlist] { return &b.Wishlists }),
	lockable(waitlists, func(b *shop.Book) *shop.Rows[shop.SKU, shop.Waitlist] { return &b.Waitlists }),
	lockable(subscriptions, func(b *shop.Book) *shop.Rows[shop.Digest, shop.Subscriber] { return &b.Subscriptions }),
	lockable(tasks, func(b *shop.Book) *shop.Rows[shop.ID, shop.Task] { return &b.Tasks }),
	lockable(attention, func(b *shop.Book) *shop.Rows[shop.ID, shop.Attention] { return &b.Attention }),
	lockable(webhooks, func(b *shop.Book) *shop.Rows[shop.ID, shop.Webhook] { return &b.Webhooks }),
	lockable(recipients, func(b *shop.Book) *shop.Rows[shop.Origin, shop.Recipient] { return &b.Recipients }),
	// Variants name these.
	lockable(rooms, func(b *shop.Book) *shop.Rows[shop.ID, shop.Room] { return &b.Rooms }).in(startsRound),
	lockable(tickets, func(b *shop.Book) *shop.Rows[shop.Digest, shop.Ticket] { return &b.Tickets }),
	// Any other row may name tallies, even one that is only read.
	lockable(tallies, func(b *shop.Book) *shop.Rows[shop.TallyKey, shop.Tally] { return &b.Tallies }).in(afterReads),

	// A duplicate that waited for a lock must see the receipt of the order that it waited for.
	guarded(receipts, func(b *shop.Book) *shop.Rows[shop.Digest, shop.Receipt] { return &b.Receipts }),
	guarded(members, func(b *shop.Book) *shop.Rows[shop.MemberKey, shop.Member] { return &b.Members }),
	{name: payments.name, field: func(b *shop.Book) any { return &b.Ledgers }, read: loadLedgers, save: saveLedgers},

	appendOnly(sessions, func(b *shop.Book) *shop.Rows[shop.ID, shop.Session] { return &b.Sessions }),
	appendOnly(revocations, func(b *shop.Book) *shop.Rows[shop.ID, shop.Revocation] { return &b.Revocations }),
	appendOnly(answers, func(b *shop.Book) *shop.Rows[shop.ID, shop.Answer] { return &b.Answers }),
	{name: changeLog.name, field: func(b *shop.Book) any { return &b.ChangeLog }, save: saveChangeLog},
	{name: runs.name, field: func(b *shop.Book) any { return &b.Movements }, save: func(_ *dialect, b *shop.Book) []statement { return saveMovements(b.Movements) }},
	{name: "order_labels", field: func(b *shop.Book) any { return &b.Handovers }, save: saveHandovers},
	{name: "order_labels", field: func(b *shop.Book) any { return &b.Reindexings }, save: saveReindexings},
	bookTable{name: outbox.name, field: func(b *shop.Book) any { return &b.Events }, save: func(_ *dialect, b *shop.Book) []statement { return saveEvents(b) }}.andSaves(saveTakings),
}

// A bookTable ties a field of a Book to the SQL that loads and saves it.
type bookTable struct {
	name  string
	field func(*shop.Book) any // a pointer to the field
	round roundRule

	wanted func(*shop.Book) bool                          // whether lock has rows to fetch; nil if none is ever locked
	leads  func(*shop.Book) bool                          // whether those may name more to lock
	lock   func(*dialect, *shop.Book, access) []statement // fetches the rows that are to be locked
	read   func(*dialect, *shop.Book) []statement         // fetches those that need no lock; may be nil
	save   func(*dialect, *shop.Book) []statement
}

// A roundRule says which other tables' locks can share a round trip with a table's.
type roundRule int

const (
	anyRound    roundRule = iota
	endsRound             // its rows can name rows of the tables right after it
	startsRound           // it and the tables after it are named by rows of earlier tables
	afterReads            // it is also named by rows that are read without a lock, and names none
)

// lockable is a table whose rows commands lock with want, or read with peek.
func lockable[K cmp.Ordered, V any](t table[K, V], rows func(*shop.Book) *shop.Rows[K, V]) bookTable {
	entry := appendOnly(t, rows)
	entry.wanted = func(b *shop.Book) bool { return rows(b).Wanted() }
	entry.leads = func(b *shop.Book) bool { return rows(b).Leads() }
	entry.lock = func(d *dialect, b *shop.Book, how access) []statement { return t.load(d, rows(b), how) }
	entry.read = func(_ *dialect, b *shop.Book) []statement { return t.peek(rows(b)) }
	return entry
}

// guarded is a table whose rows are read after the locks, and rely on those of other tables.
func guarded[K cmp.Ordered, V any](t table[K, V], rows func(*shop.Book) *shop.Rows[K, V]) bookTable {
	entry := appendOnly(t, rows)
	entry.read = func(d *dialect, b *shop.Book) []statement {
		return append(t.load(d, rows(b), unlocked), t.peek(rows(b))...)
	}
	return entry
}

// appendOnly is a table that commands add rows to, and never read.
func appendOnly[K cmp.Ordered, V any](t table[K, V], rows func(*shop.Book) *shop.Rows[K, V]) bookTable {
	return bookTable{
		name:  t.name,
		field: func(b *shop.Book) any { return rows(b) },
		save:  func(d *dialect, b *shop.Book) []statement { return t.save(d, rows(b)) },
	}
}

func (t bookTable) in(rule roundRule) bookTable {
	t.round = rule
	return t
}

// andSaves adds the writes to a table that is derived from this one.
func (t bookTable) andSaves(derived func(*dialect, *shop.Book) []statement) bookTable {
	own := t.save
	t.save = func(d *dialect, b *shop.Book) []statement { return append(own(d, b), derived(d, b)...) }
	return t
}

// checkListed refuses a list that leaves out one of a Book's tables, whose changes would be lost.
func checkListed(tables []bookTable) error {
	book := new(shop.Book)
	for _, field := range reflect.VisibleFields(reflect.TypeOf(*book)) {
		if !field.IsExported() || field.Anonymous {
			continue
		}
		pointer := reflect.ValueOf(book).Elem().FieldByIndex(field.Index).Addr().Interface()
		if pointer == any(&book.Now) || pointer == any(&book.Settings) {
			continue
		}
		if !slices.ContainsFunc(tables, func(t bookTable) bool { return t.field(book) == pointer }) {
			return fmt.Errorf("shop.Book.%s is not in store.bookTables, so it would be neither loaded nor saved", field.Name)
		}
	}
	return nil
}
