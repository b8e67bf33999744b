package shop

import (
	"cmp"
	"errors"
	"slices"
)

// A Cart is a shopper's items at the prices of the moment. It holds no stock.
type Cart struct {
	Quote
	Notices []CartNotice `json:"notices" doc:"What would stop a checkout now."`
}

// A CartNotice tells a shopper why a line is not, or cannot be had, as they left it.
type CartNotice struct {
	Code    Code   `json:"code"`
	SKU     SKU    `json:"sku"`
	Message string `json:"message"`

	Refusal *Error `json:"-"` // for a page to word
}

func noticeOf(refusal *Error, sku SKU) CartNotice {
	return CartNotice{Code: refusal.Code, SKU: sku, Message: refusal.Message, Refusal: refusal}
}

func (s *Shopper) line(sku SKU) int {
	return slices.IndexFunc(s.Cart, func(item Item) bool { return item.SKU == sku })
}

func (s *Shopper) quantity(sku SKU) int64 {
	if at := s.line(sku); at >= 0 {
		return s.Cart[at].Quantity
	}
	return 0
}

// set makes an item the cart's one line of its SKU. A quantity of zero removes it.
func (s *Shopper) set(item Item) {
	switch at := s.line(item.SKU); {
	case at < 0 && item.Quantity > 0:
		s.Cart = append(s.Cart, item)
	case at >= 0 && item.Quantity > 0:
		s.Cart[at] = item
	case at >= 0:
		s.Cart = slices.Delete(s.Cart, at, at+1)
	}
}

// glance reads what an order of items would lock. A crowd filling its carts
// must not queue for the variant that orders are queueing for.
func (k *Keys) glance(items []Item, buyer Buyer) {
	peeking := k.peeking()
	for _, item := range items {
		peeking.item(item, buyer, "")
	}
}

// mayCarry refuses a line that the shopper's cart cannot have. A sale that has
// not opened is no reason: people fill their carts beforehand.
func (b *Book) mayCarry(shopper *Shopper, item Item, buyer Buyer) *Error {
	if shopper.line(item.SKU) < 0 && len(shopper.Cart) >= MaxLines {
		return Refuse(CodeLimitReached, "a cart holds at most %d different items", MaxLines).Because("cart_full").With("most", MaxLines)
	}
	// A line that shrinks answers only for itself, so that a cart over a shared limit can be put right.
	var others []Claim
	for _, line := range shopper.Cart {
		if line.SKU != item.SKU && item.Quantity > shopper.quantity(item.SKU) {
			if claims, err := b.allow(line, buyer, "", others); err == nil {
				others = claims
			}
		}
	}
	_, err := b.allow(item, buyer, "", others)
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}

// An Estimate is what a buyer has said so far that changes the price.
type Estimate struct {
	Coupon  CouponCode `json:"coupon,omitzero"`
	Address *Address   `json:"address,omitzero" doc:"Only country and region matter. Without it there is no shipping or tax."`
}

func (e Estimate) validate() error { return validateIfSet(e.Address, Address.validate) }

// cart prices items that Keys.glance named.
func (b *Book) cart(items []Item, buyer Buyer, estimate Estimate) (cart Cart, err error) {
	lines := make([]Line, len(items))
	var claimed []Claim
	for i, item := range items {
		variant := b.Variants.get(item.SKU)
		lines[i] = variant.line(item.Quantity, b.Now)
		claims, err := b.allow(item, buyer, "", claimed)
		if err == nil {
			claimed = claims
		}
		if refusal, ok := errors.AsType[*Error](cmp.Or(err, b.mayBuy(variant, buyer, ""))); ok {
			cart.Notices = append(cart.Notices, noticeOf(refusal, item.SKU))
		}
	}
	coupon, _, err := b.redeem(estimate.Coupon, buyer, "")
	if err != nil {
		return Cart{}, err
	}
	cart.Quote, err = price(lines, coupon, estimate.Address, &b.Settings)
	return cart, err
}

// ViewCart prices a shopper's cart, and changes nothing.
type ViewCart struct {
	Buyer Buyer
	Estimate
}

func (v ViewCart) Validate() error { return v.validate() }

func (v ViewCart) Needs(keys *Keys) {
	if shopper := keys.shopper(v.Buyer.Shopper); shopper != nil {
		keys.glance(shopper.Cart, v.Buyer)
	}
	keys.peeking().coupon(v.Coupon, v.Buyer, "")
}

func (v ViewCart) Apply(book *Book) (Cart, error) {
	return book.cart(book.shopper(v.Buyer.Shopper).Cart, v.Buyer, v.Estimate)
}

// QuoteItems prices items that are in no cart, and changes nothing.
type QuoteItems struct {
	Buyer Buyer  `json:"-"`
	Items []Item `json:"items"`
	Estimate
}

func (q QuoteItems) Validate() error { return cmp.Or(validateItems(q.Items), q.validate()) }

func (q QuoteItems) Needs(keys *Keys) {
	keys.glance(q.Items, q.Buyer)
	keys.peeking().coupon(q.Coupon, q.Buyer, "")
}

func (q QuoteItems) Apply(book *Book) (Cart, error) {
	for _, item := range q.Items {
		if variant := book.Variants.get(item.SKU); variant == nil || !variant.Active {
			return Cart{}, NoVariant(item.SKU)
		}
	}
	return book.cart(q.Items, q.Buyer, q.Estimate)
}

// ChangeCart sets one line of a shopper's cart, or adds to it.
type ChangeCart struct {
	Buyer Buyer `json:"-"`
	Item
	Add bool
}

func (c ChangeCart) Validate() error {
	if !c.Add && c.Quantity == 0 {
		return c.SKU.Validate()
	}
	return c.validate()
}

func (c ChangeCart) Needs(keys *Keys) {
	ViewCart{Buyer: c.Buyer}.Needs(keys)
	keys.glance([]Item{c.Item}, c.Buyer)
}

func (c ChangeCart) Apply(book *Book) (Cart, error) {
	shopper := book.shopper(c.Buyer.Shopper)
	item, before := c.Item, shopper.quantity(c.SKU)
	if c.Add {
		item.Quantity += before
	}
	if item.Quantity > 0 {
		if refusal := book.mayCarry(&shopper, item, c.Buyer); refusal != nil {
			return Cart{}, refusal
		}
	}
	shopper.set(item)
	cart, err := book.cart(shopper.Cart, c.Buyer, Estimate{})
	if err == nil && item.Quantity != before {
		book.saveShopper(shopper)
	}
	return cart, err
}

// CheckOutCart turns a shopper's cart into an order, and empties it in the same commit.
type CheckOutCart struct {
	Checkout
}

func (c CheckOutCart) Validate() error { return c.validate() }

// Size is that of an order of one line. The cart is only known once it is
// loaded, and its other lines then count as [Book.ExtraBytes].
func (CheckOutCart) Size() int { return 2 * SmallCommand }

func (c CheckOutCart) Needs(keys *Keys) {
	if shopper := keys.shopper(c.Buyer.Shopper); shopper != nil {
		PlaceOrder{Checkout: c.Checkout, Items: shopper.Cart}.Needs(keys)
	}
}

func (c CheckOutCart) Apply(book *Book) (Order, error) {
	shopper := book.shopper(c.Buyer.Shopper)
	if len(shopper.Cart) == 0 {
		refusal := Refuse(CodeCartEmpty, "the cart is empty").Because("cart_empty")
		if refusal.Order = shopper.LastCheckout; refusal.Order != 0 {
			refusal.Message += ": it became order " + refusal.Order.String()
		}
		return Order{}, refusal
	}
	if c.ShownCart != "" && c.ShownCart != CartDigest(shopper.Cart) {
		return Order{}, CartChanged()
	}
	order, err := PlaceOrder{Checkout: c.Checkout, Items: shopper.Cart}.Apply(book)
	if err != nil {
		return Order{}, err
	}
	shopper = book.shopper(c.Buyer.Shopper)
	book.extra += SmallCommand * (len(order.Items) - 1)
	shopper.Cart, shopper.LastCheckout = nil, order.ID
	book.saveShopper(shopper)
	return order, nil
}
