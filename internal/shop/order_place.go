package shop

import (
	"cmp"
	"slices"
	"time"
)

// Limits and defaults of an order.
const (
	MaxLines           = 250
	DefaultHoldSeconds = 10 * 60
	MaxHoldSeconds     = 30 * 24 * 60 * 60
)

// An Item is a number of units of one variant.
type Item struct {
	SKU      SKU   `json:"sku"`
	Quantity int64 `json:"quantity" example:"1"`
}

func (i Item) validate() error {
	return cmp.Or(i.SKU.Validate(), within("quantity", i.Quantity, 1, MaxQuantity))
}

func validateItems(items []Item) error {
	if err := within("the number of items", len(items), 1, MaxLines); err != nil {
		return err
	}
	for i, item := range items {
		if err := item.validate(); err != nil {
			return Invalid("item %d: %v", i+1, err)
		}
		if slices.ContainsFunc(items[:i], func(earlier Item) bool { return earlier.SKU == item.SKU }) {
			return Refuse(CodeInvalid, "%q is on two lines; send one line with the whole quantity", item.SKU).about(item.SKU)
		}
	}
	return nil
}

func validateHold(seconds int64) error { return within("hold_seconds", seconds, 1, MaxHoldSeconds) }

func (b *Book) after(seconds int64) time.Time { return b.Now.Add(time.Duration(seconds) * time.Second) }

// PlaceOrder holds every one of its items for a buyer, or none of them.
type PlaceOrder struct {
	Email         string   `json:"email" example:"buyer@example.com"`
	Items         []Item   `json:"items"`
	Address       *Address `json:"address,omitzero"`
	ExpectedTotal *Money   `json:"expected_total,omitzero" doc:"The total that the buyer saw. Any other is refused with price_changed."`
	HoldSeconds   *int64   `json:"hold_seconds,omitzero" doc:"How long the units are held for payment."`
	Reference     string   `json:"reference,omitzero" doc:"Your own name for the order, to find it by."`
}

func (p PlaceOrder) Validate() error {
	return cmp.Or(
		validateEmail(p.Email),
		validateItems(p.Items),
		validateIfSet(p.Address, Address.validate),
		validateIfSet(p.HoldSeconds, validateHold),
		validateLine("reference", p.Reference, MaxKeyBytes),
	)
}

// Size is roughly how many bytes the order takes.
func (p PlaceOrder) Size() int { return SmallCommand * (1 + len(p.Items)) }

func (p PlaceOrder) Needs(keys *Keys) {
	for _, item := range p.Items {
		keys.Variant(item.SKU)
	}
}

func (p PlaceOrder) Apply(book *Book) (Order, error) {
	lines := make([]Line, len(p.Items))
	var total Money
	for i, item := range p.Items {
		variant := book.Variants.get(item.SKU)
		if variant == nil || !variant.Active {
			return Order{}, NoVariant(item.SKU)
		}
		if err := variant.has(item.Quantity); err != nil {
			return Order{}, err
		}
		amount, ok := variant.Price.times(item.Quantity)
		if total += amount; !ok || total > MaxMoney {
			return Order{}, Invalid("the total would be more than %d; order less", MaxMoney)
		}
		lines[i] = Line{SKU: item.SKU, Title: variant.Title, Quantity: item.Quantity, Price: variant.Price, Total: amount}
	}
	if p.ExpectedTotal != nil && *p.ExpectedTotal != total {
		refusal := Refuse(CodePriceChanged, "the total is now %d, not %d", total, *p.ExpectedTotal)
		refusal.Total = &total
		return Order{}, refusal
	}

	hold := int64(DefaultHoldSeconds)
	setIfSet(&hold, p.HoldSeconds)
	order := &Order{
		Progress:  Progress{ID: book.NewID(), ExpiresAt: book.after(hold)},
		Email:     p.Email,
		CreatedAt: book.Now,
		Total:     total,
		Terms:     Terms{Items: lines, Currency: book.Settings.Currency, Address: p.Address, Reference: p.Reference},
	}
	return book.advance(order, Pending, OrderPlaced), nil
}
