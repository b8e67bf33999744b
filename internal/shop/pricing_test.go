package shop

import (
	"flag"
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestPricesOfAKnownOrder(t *testing.T) {
	zones := []Zone{{Name: "home", Countries: []string{"US"}, Price: 500, FreeFrom: new(Money(5000))}, {Name: "abroad", Price: 1500}}
	rates := []TaxRate{{Country: "US", Region: "NY", Percent: 8.875}, {Country: "US", Region: "CA", Percent: 7.25, ShippingExempt: true}, {Country: "DE", Percent: 19}}
	tenPercent := &Coupon{CouponTerms: CouponTerms{PercentOff: 10}}
	for name, c := range map[string]struct {
		quantity                       int64
		coupon                         *Coupon
		to                             *Address
		included                       bool
		discount, shipping, tax, total Money
	}{
		"no address":                    {quantity: 1, total: 1999},
		"a region's rate":               {quantity: 1, to: &Address{Country: "us", Region: "us-ny"}, shipping: 500, tax: 222, total: 2721},
		"shipping exempt":               {quantity: 1, to: &Address{Country: "US", Region: "CA"}, shipping: 500, tax: 145, total: 2644},
		"a region without a rate":       {quantity: 1, to: &Address{Country: "US", Region: "OR"}, shipping: 500, total: 2499},
		"free shipping":                 {quantity: 3, coupon: tenPercent, to: &Address{Country: "US", Region: "OR"}, discount: 600, total: 5397},
		"tax included":                  {quantity: 1, to: &Address{Country: "DE"}, included: true, shipping: 1500, tax: 559, total: 3499},
		"a coupon above the subtotal":   {quantity: 1, coupon: &Coupon{CouponTerms: CouponTerms{AmountOff: 9999}}, discount: 1999},
		"a discount ends free shipping": {quantity: 3, coupon: &Coupon{CouponTerms: CouponTerms{AmountOff: 998}}, to: &Address{Country: "US", Region: "OR"}, discount: 998, shipping: 500, total: 5499},
	} {
		settings := Settings{Currency: "USD", Policy: Policy{ShippingZones: zones, TaxRates: rates, PricesIncludeTax: c.included}}
		q, err := price([]Line{{Price: 1999, Quantity: c.quantity}}, c.coupon, c.to, &settings)
		if err != nil || q.Discount != c.discount || q.Shipping != c.shipping || q.Tax != c.tax || q.Total != c.total {
			t.Errorf("%s: got %+v, %v", name, q, err)
		}
	}
}

func TestAmountsAreWrittenWithTheCurrencysDecimals(t *testing.T) {
	for currency, want := range map[Currency]string{"JPY": "18600 JPY", "USD": "186.00 USD", "KWD": "18.600 KWD"} {
		if got := currency.Format(18600); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryPercentOfFourDecimalsIsExact(t *testing.T) {
	for n := range int64(million + 1) {
		if p := Percent(n) / 10_000; p.validate("percent") != nil || p.millionths() != n {
			t.Fatalf("%v%% is read as %d millionths", p, p.millionths())
		}
	}
	if Percent(7.12345).validate("percent") == nil {
		t.Error("a fifth decimal was accepted")
	}
}

// exactly is amount * part / whole with halves rounded up, in arithmetic that shares nothing with the product's.
func exactly(amount Money, part, whole int64) Money {
	n := new(big.Int).Mul(big.NewInt(int64(amount)), big.NewInt(2*part))
	return Money(n.Add(n, big.NewInt(whole)).Div(n, big.NewInt(2*whole)).Int64())
}

func TestSharesAddUpExactly(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			t.Fatal(err)
		}
	}
	amount := rapid.Custom(func(t *rapid.T) Money {
		return Money(rapid.OneOf(rapid.Int64Range(0, 9), rapid.Int64Range(0, 1e5), rapid.Int64Range(0, 1e11)).Draw(t, "amount"))
	})
	for _, currency := range []Currency{"JPY", "USD", "KWD"} {
		rapid.Check(t, func(t *rapid.T) {
			lines := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Line {
				return Line{Price: amount.Draw(t, "price"), Quantity: rapid.Int64Range(1, 50).Draw(t, "quantity")}
			}), 1, 20).Draw(t, "lines")
			off, rate := rapid.Int64Range(0, million).Draw(t, "off"), rapid.Int64Range(0, million).Draw(t, "rate")
			coupon := &Coupon{CouponTerms: CouponTerms{PercentOff: Percent(off) / 10_000}}
			if off == 0 {
				coupon.AmountOff = amount.Draw(t, "amount off")
			}
			exempt, included, shipping := rapid.Bool().Draw(t, "exempt"), rapid.Bool().Draw(t, "included"), amount.Draw(t, "shipping")
			q, err := price(lines, coupon, &Address{Country: "JP"}, &Settings{Currency: currency, Policy: Policy{
				ShippingZones: []Zone{{Price: shipping}}, PricesIncludeTax: included,
				TaxRates: []TaxRate{{Country: "JP", Percent: Percent(rate) / 10_000, ShippingExempt: exempt}},
			}})
			if err != nil {
				t.Fatal(err)
			}

			var subtotal, discount, tax, paid Money
			for _, line := range q.Items {
				gross := line.Price * Money(line.Quantity)
				subtotal, discount, tax, paid = subtotal+gross, discount+line.Discount, tax+line.Tax, paid+line.Total
				if line.Discount < 0 || line.Discount > gross || line.Tax < 0 || line.Tax > line.Total {
					t.Fatalf("a share is out of range: %+v", line)
				}
				if fair := exactly(q.Discount, int64(gross), max(1, int64(q.Subtotal))); max(line.Discount-fair, fair-line.Discount) > 1 {
					t.Fatalf("%+v should have about %d of the discount", line, fair)
				}
				cut := rapid.Int64Range(0, line.Quantity).Draw(t, "cut")
				if first, rest := line.Share(0, cut), line.Share(cut, line.Quantity); first < 0 || rest < 0 || first+rest != line.Total {
					t.Fatalf("refunds of %+v come to %d and %d", line, first, rest)
				}
			}

			wantDiscount := min(subtotal, coupon.AmountOff+exactly(subtotal, off, million))
			taxed, wantTotal := subtotal-wantDiscount, subtotal-wantDiscount+shipping
			if !exempt {
				taxed += shipping
			}
			wantTax, forShipping := exactly(taxed, rate, million+rate), shipping
			if !included {
				wantTax = exactly(taxed, rate, million)
				wantTotal, forShipping = wantTotal+wantTax, shipping+wantTax-tax
			}
			if q.Subtotal != subtotal || q.Discount != wantDiscount || q.Tax != wantTax || q.Total != wantTotal {
				t.Fatalf("got %+v and total %d, want discount %d, tax %d, total %d", q.Breakdown, q.Total, wantDiscount, wantTax, wantTotal)
			}
			if discount != q.Discount || paid+forShipping != q.Total || tax > q.Tax || (exempt && tax != q.Tax) {
				t.Fatalf("the shares do not add up: %+v", q)
			}
		})
	}
}
