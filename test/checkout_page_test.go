package test

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// berlin is what the checkout form needs, as pairs of a name and a value.
func berlin(more ...string) []string {
	return append([]string{"email", "buyer@example.com", "name", "A Buyer", "line1", "Beispielweg 1", "city", "Berlin", "postal_code", "10115", "country", "DE"}, more...)
}

func (p webPage) wantNone(t *testing.T, texts ...string) webPage {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(p.text, text) {
			t.Errorf("%s says %q", p.Request.URL, text)
		}
	}
	return p
}

func TestCheckoutPagesDoWhatTheShopperSaw(t *testing.T) {
	eachDatabase(t, func(t *testing.T, s *testShop) {
		sell := func(name string, small, medium int) {
			s.send(post("/products", object{"handle": name, "title": name, "options": []string{"Size"}, "variants": []object{
				{"sku": name + "-s", "options": []string{"S"}, "price": 1000, "stock": small}, {"sku": name + "-m", "options": []string{"M"}, "price": 1000, "stock": medium},
			}})).want(t, isCreated)
			for range s.nodes {
				s.visitor(t).await("/products/"+name, "Buy now")
			}
		}
		setLine := func(v *visitor, sku, quantity string) {
			v.open("/cart", formOf("sku", sku, "quantity", quantity)).want(t, http.StatusOK)
		}

		t.Run("a cart that was changed in another tab is shown before it is ordered", func(t *testing.T) {
			sell("tee", 5, 5)
			v := s.visitor(t)
			setLine(v, "tee-s", "1")
			form := v.open("/checkout", nil).filled(berlin()...)
			setLine(v, "tee-s", "0")
			setLine(v, "tee-m", "1") // the total is the same
			v.open("/checkout", form, "HX-Request", "true").want(t, http.StatusOK, "Your cart has changed").wantNone(t, "expected_total")
			again := v.open("/checkout", form).want(t, http.StatusConflict, "Your cart has changed", "tee - M", "Beispielweg 1")
			s.wantStock(t, "tee-m", Stock{Available: 5})
			v.open("/checkout", again.filled(berlin()...)).want(t, http.StatusOK, "waiting for payment", "tee - M", "10115 Berlin")
		})

		t.Run("a refused size stays chosen, and each size shows its own stock", func(t *testing.T) {
			sell("hat", 5, 2)
			v := s.visitor(t)
			v.open("/products/hat", nil).want(t, http.StatusOK, "Only 5 left", "Only 2 left").wantNone(t, "Only 7 left")
			for _, page := range []webPage{v.open("/products/hat", formOf("sku", "hat-m", "quantity", "3")), v.open("/checkout?sku=hat-m&quantity=3", nil)} {
				page.want(t, http.StatusConflict, `value="hat-m" checked`, `name="quantity" value="3"`).wantNone(t, `value="hat-s" checked`)
			}
		})

		t.Run("adding adds up, and a double click counts once", func(t *testing.T) {
			sell("mug", 9, 9)
			v := s.visitor(t)
			v.open("/cart", nil)
			inParallel(2, func(int) { v.open("/products/mug", formOf("sku", "mug-s", "quantity", "3", "click", "first")) })
			v.open("/products/mug", formOf("sku", "mug-s", "quantity", "1", "click", "second")).want(t, http.StatusOK, "$40.00")
			v.open("/products/mug", formOf("sku", "mug-s", "quantity", "1", "click", "third")).want(t, http.StatusOK, "$50.00")
			setLine(v, "mug-s", "0")
			v.open("/products/mug", formOf("sku", "mug-s", "quantity", "1", "click", "third")).want(t, http.StatusOK, "$10.00")
		})

		t.Run("a new shopper's double click is one guest's, with no detour", func(t *testing.T) {
			sell("jug", 9, 9)
			add := formOf("sku", "jug-s", "quantity", "3", "click", strings.Repeat("7", 32))
			// Neither click has a cookie yet.
			clicks := []*visitor{s.visitor(t), s.visitor(t)}
			inParallel(2, func(i int) {
				if shown := clicks[i].open("/products/jug", add); shown.Request.Response.Request.URL.Query().Has("again") {
					t.Error("the form was sent twice")
				}
			})
			setLine(clicks[0], "jug-m", "1")
			clicks[1].open("/cart", nil).want(t, http.StatusOK, "$40.00")
			s.visitor(t).open("/products/jug", formOf("sku", "jug-s", "click", strings.Repeat("8", 32))).want(t, http.StatusOK, "$10.00").wantNone(t, "jug - M")
		})

		t.Run("buy now leaves the cart alone, and its holder is led to the order, and can order it again", func(t *testing.T) {
			sell("pin", 1, 1)
			v := s.visitor(t)
			setLine(v, "pin-m", "1")
			const buyNow = "/checkout?sku=pin-s&quantity=1"
			form := v.open(buyNow, nil).want(t, http.StatusOK, "pin - S").wantNone(t, "pin - M").filled(berlin("phone", "030 123456")...)
			placed := v.open(buyNow, form).want(t, http.StatusOK, "waiting for payment", "pin - S").wantNone(t, "pin - M", "Order it again").path()
			if twice := v.open(buyNow, form).path(); twice != placed {
				t.Errorf("a second click led to %s, not %s", twice, placed)
			}
			v.open("/checkout", nil).want(t, http.StatusOK, "pin - M").wantNone(t, "Beispielweg")
			setLine(v, "pin-m", "0")

			v.await("/products/pin", `href="`+placed+`"`)
			s.visitor(t).open("/products/pin", nil).wantNone(t, placed)
			v.open(placed, formOf()).want(t, http.StatusOK, "was cancelled", "Order it again")
			v.open("/products/pin", nil).wantNone(t, placed)

			s.visitor(t).open(placed+"/again", formOf()).want(t, http.StatusNotFound)
			v.open(placed+"/again", formOf())
			again := v.open(placed+"/again", formOf()).want(t, http.StatusOK, "Place order", "1 × $10.00", "Beispielweg 1", "030 123456", "buyer@example.com")
			s.place(order("pin-s", 1))
			v.open("/checkout", again.filled(berlin()...)).want(t, http.StatusConflict)
			v.open(placed+"/again", formOf()).want(t, http.StatusOK, "no room for some of that order")
		})

		t.Run("a session that ends leads to signing in, and loses nothing", func(t *testing.T) {
			sell("bag", 5, 5)
			v, credentials := s.visitor(t), formOf("email", "ann@example.com", "password", "a long phrase")
			v.open("/account/sign-up", credentials).want(t, http.StatusOK, "Your account")
			setLine(v, "bag-s", "2")
			form := v.open("/checkout", nil).filled(berlin()...)
			v.client.Jar.SetCookies(&url.URL{Scheme: "http", Host: s.nodes[0].address}, []*http.Cookie{{Name: "shopper", Path: "/", MaxAge: -1}})

			wantText(t, v.open("/checkout", form, "HX-Request", "true").Header.Get("HX-Redirect"), "/account/sign-in")
			v.open("/checkout", nil).want(t, http.StatusOK, "You were signed out")
			signIn := v.open("/checkout", form).want(t, http.StatusOK, "You were signed out").filled()
			maps.Copy(signIn, credentials)
			v.open("/account/sign-in", signIn).want(t, http.StatusOK, "Place order", "2 × $10.00", "Beispielweg 1")

			v.open("/account", formOf("do", "sign-out"))
			setLine(v, "bag-s", "1")
			v.open("/checkout", nil).want(t, http.StatusOK).wantNone(t, "Beispielweg")
		})
	})
}
