package shop

import (
	"cmp"
	"slices"
	"time"
)

// Limits on sales.
const (
	MaxSaleItems = 5000
	MaxOffers    = 16 // sales of one variant that have not ended
)

// A Sale sells some variants on special terms for a time.
type Sale struct {
	ID ID `json:"id"`
	SaleDraft

	// RanUntil is the last moment at which it may have sold under earlier terms: an end can be moved into the past.
	RanUntil time.Time `json:"-"`
}

// A SaleDraft is all that an operator says about a sale.
type SaleDraft struct {
	Name string `json:"name"`
	SaleRules
	Items []SaleItem `json:"items"`
}

// SaleRules hold for every item of a sale.
type SaleRules struct {
	StartsAt         time.Time `json:"starts_at"`
	EndsAt           time.Time `json:"ends_at"`
	Paused           bool      `json:"paused,omitzero" doc:"While the sale runs, its items cannot be ordered."`
	LockedUntilStart bool      `json:"locked_until_start,omitzero" doc:"Before the start, its items cannot be ordered even at their regular price."`
	RequireVerified  bool      `json:"require_verified_account,omitzero" doc:"Shoppers need an account whose address is verified."`

	WaitingRoom *WaitingRoom `json:"waiting_room,omitzero" doc:"Shoppers queue for a turn to order. The items are then locked until the start."`
}

// Begun reports whether the sale has started, whether or not it has also ended.
func (r SaleRules) Begun(now time.Time) bool { return !now.Before(r.StartsAt) }

// Ended reports whether the sale is over.
func (r SaleRules) Ended(now time.Time) bool { return !now.Before(r.EndsAt) }

// A SaleItem is a variant's terms in a sale.
type SaleItem struct {
	SKU SKU `json:"sku"`
	ItemTerms
}

// ItemTerms count the orders that have not expired or been cancelled.
type ItemTerms struct {
	Price            *Money `json:"price,omitzero" doc:"The regular price if absent."`
	LimitPerCustomer *int64 `json:"limit_per_customer,omitzero" doc:"Units, across all of a customer's orders in this sale."`
	MaxUnits         *int64 `json:"max_units,omitzero" doc:"Units that the sale may sell, however many are in stock."`
}

func (d SaleDraft) validate() error {
	switch {
	case d.StartsAt.IsZero() || d.EndsAt.IsZero():
		return Invalid("starts_at and ends_at are required")
	case !d.EndsAt.After(d.StartsAt):
		return Invalid("ends_at must be after starts_at")
	}
	return cmp.Or(requireLine("name", d.Name, MaxKeyBytes), validateSaleItems(d.Items), validateIfSet(d.WaitingRoom, WaitingRoom.validate))
}

func validateSaleItems(items []SaleItem) error {
	if err := within("the number of items", len(items), 1, MaxSaleItems); err != nil {
		return err
	}
	seen := make(map[SKU]bool, len(items))
	for i, item := range items {
		err := cmp.Or(item.SKU.Validate(), validateIfSet(item.Price, validatePrice),
			validateLimit("limit_per_customer", item.LimitPerCustomer), validateLimit("max_units", item.MaxUnits))
		switch {
		case err != nil:
			return Invalid("item %d: %v", i+1, err)
		case seen[item.SKU]:
			return Refuse(CodeInvalid, "%q is in the sale twice", item.SKU).about(item.SKU)
		}
		seen[item.SKU] = true
	}
	return nil
}

// NoSale refuses an id that no sale has.
func NoSale(id ID) error { return Refuse(CodeNotFound, "there is no sale %s", id) }

// saleItems locks the variants that carry a sale's terms, and the catalog version.
func (k *Keys) saleItems(items []SaleItem) {
	for _, item := range items {
		k.Variant(item.SKU)
	}
	k.Profile()
}

// saveSale saves a sale, takes its terms off the variants that had them before,
// and puts them on those that have them now.
func (b *Book) saveSale(sale Sale, before []SaleItem) (Sale, error) {
	sale.StartsAt, sale.EndsAt = sale.StartsAt.UTC(), sale.EndsAt.UTC()
	for _, item := range sale.Items {
		variant, err := b.variant(item.SKU)
		if err != nil {
			return Sale{}, err
		}
		others := variant.offersBesides(sale.ID, b.Now)
		if at := slices.IndexFunc(others, sale.overlaps); at >= 0 {
			return Sale{}, Refuse(CodeConflict, "%q is in sale %s at that time", item.SKU, others[at].Sale).about(item.SKU)
		}
		if len(others) >= MaxOffers {
			return Sale{}, Refuse(CodeConflict, "%q is already in %d sales that have not ended", item.SKU, MaxOffers).about(item.SKU)
		}
	}
	for _, item := range slices.Concat(before, sale.Items) {
		variant := b.Variants.get(item.SKU)
		variant.Offers = variant.offersBesides(sale.ID, b.Now)
		b.Variants.put(b, item.SKU, variant)
	}
	for _, item := range sale.Items {
		variant := b.Variants.get(item.SKU)
		variant.Offers = append(variant.Offers, Offer{Sale: sale.ID, SaleRules: sale.SaleRules, ItemTerms: item.ItemTerms})
		slices.SortFunc(variant.Offers, func(x, y Offer) int { return x.StartsAt.Compare(y.StartsAt) })
	}
	b.Sales.put(b, sale.ID, new(sale))
	b.saveRoom(sale, before == nil)
	b.editCatalog()
	return sale, nil
}

func (r SaleRules) overlaps(other Offer) bool {
	return r.StartsAt.Before(other.EndsAt) && other.StartsAt.Before(r.EndsAt)
}

// CreateSale adds a sale.
type CreateSale struct {
	SaleDraft
}

func (c CreateSale) Validate() error { return c.validate() }

// Size is roughly how many bytes the sale takes.
func (c CreateSale) Size() int { return SmallCommand * (1 + len(c.Items)) }

func (c CreateSale) Needs(keys *Keys) { keys.saleItems(c.Items) }

func (c CreateSale) Apply(book *Book) (Sale, error) {
	return book.saveSale(Sale{ID: book.NewID(), SaleDraft: c.SaleDraft}, nil)
}

// SaleEdit is what can be changed of a sale. An absent field changes nothing.
type SaleEdit struct {
	Name             *string    `json:"name,omitzero"`
	StartsAt         *time.Time `json:"starts_at,omitzero"`
	EndsAt           *time.Time `json:"ends_at,omitzero"`
	Paused           *bool      `json:"paused,omitzero"`
	LockedUntilStart *bool      `json:"locked_until_start,omitzero"`
	RequireVerified  *bool      `json:"require_verified_account,omitzero"`
	Items            []SaleItem `json:"items,omitzero" required:"false" doc:"Replaces the whole list."`

	WaitingRoom   *WaitingRoom `json:"waiting_room,omitzero"`
	NoWaitingRoom bool         `json:"no_waiting_room,omitzero" doc:"Lets everyone order without queueing."`
}

// EditSale changes a sale. Orders keep the terms under which they were placed, and go on counting.
type EditSale struct {
	ID ID
	SaleEdit
}

func (e EditSale) Validate() error {
	if e.Items == nil {
		return nil
	}
	return validateSaleItems(e.Items)
}

// Size is roughly how many bytes the edit holds.
func (e EditSale) Size() int { return SmallCommand * (1 + len(e.Items)) }

func (e EditSale) Needs(keys *Keys) {
	if sale := keys.book.Sales.want(keys, e.ID); sale != nil {
		keys.saleItems(sale.Items)
		keys.saleItems(e.Items)
		keys.book.Rooms.want(keys, e.ID)
	}
}

func (e EditSale) Apply(book *Book) (Sale, error) {
	stored := book.Sales.get(e.ID)
	if stored == nil {
		return Sale{}, NoSale(e.ID)
	}
	sale := *stored
	if ran := slices.MinFunc([]time.Time{book.Now, stored.EndsAt}, time.Time.Compare); ran.After(sale.RanUntil) {
		sale.RanUntil = ran
	}
	setIfSet(&sale.Name, e.Name)
	setIfSet(&sale.StartsAt, e.StartsAt)
	setIfSet(&sale.EndsAt, e.EndsAt)
	setIfSet(&sale.Paused, e.Paused)
	setIfSet(&sale.LockedUntilStart, e.LockedUntilStart)
	setIfSet(&sale.RequireVerified, e.RequireVerified)
	if e.WaitingRoom != nil || e.NoWaitingRoom {
		sale.WaitingRoom = e.WaitingRoom
	}
	if e.Items != nil {
		sale.Items = e.Items
	}
	if err := sale.validate(); err != nil {
		return Sale{}, err
	}
	return book.saveSale(sale, stored.Items)
}

// DeleteSale calls off a sale that has not begun.
type DeleteSale struct {
	ID ID
}

func (DeleteSale) Validate() error { return nil }

func (d DeleteSale) Needs(keys *Keys) { EditSale{ID: d.ID}.Needs(keys) }

func (d DeleteSale) Apply(book *Book) (Sale, error) {
	sale := book.Sales.get(d.ID)
	switch {
	case sale == nil:
		return Sale{}, NoSale(d.ID)
	case sale.Begun(book.Now):
		return Sale{}, Refuse(CodeWrongState, "sale %s has begun; end it by changing its ends_at", d.ID)
	}
	_, err := book.saveSale(Sale{ID: d.ID}, sale.Items)
	book.Sales.put(book, d.ID, nil)
	return *sale, err
}
