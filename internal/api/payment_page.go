package api

import (
	_ "embed"
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"time"

	"doorbuster/internal/app"
	"doorbuster/internal/shop"
)

// These pages are the API's, not the storefront's: a shop that brings its own storefront needs them too.
//
//go:embed payment_page.html
var paymentPageHTML string

// A paymentPage is what a buyer is shown, or where they are sent.
type paymentPage struct {
	status   int // 200 unless given
	redirect string
	refresh  time.Duration

	Title, Text    string
	Link, LinkText string
	Choice         bool
	Order          shop.ID
	Total          string
}

func (s *server) paymentPages() {
	html := template.Must(template.New("").Parse(paymentPageHTML))
	route := func(method, suffix string, answer func(*http.Request, app.PaymentLink) (paymentPage, error)) {
		s.mux.HandleFunc(method+" "+app.PayPath+"{id}/{token}"+suffix, func(w http.ResponseWriter, r *http.Request) {
			r.Body = http.MaxBytesReader(w, r.Body, smallBody)
			page, err := answer(r, app.PaymentLink{Order: IDPath{r.PathValue("id")}.id(), Token: r.PathValue("token")})
			if err != nil {
				page = troublePage(s.problem(w, r, err).Status)
			}
			page.write(w, html)
		})
	}
	route(http.MethodGet, "", s.payPage)
	route(http.MethodGet, app.ReturnPage, s.returnPage)
	route(http.MethodGet, app.TestPage, s.testPage)
	route(http.MethodPost, app.TestPage, s.testChoice)
}

func (p paymentPage) write(w http.ResponseWriter, html *template.Template) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "same-origin") // the URL is the secret
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	if p.redirect != "" {
		header.Set("Location", p.redirect)
		w.WriteHeader(http.StatusSeeOther)
		return
	}
	if p.refresh > 0 {
		header.Set("Refresh", strconv.Itoa(int(p.refresh.Seconds())))
	}
	header.Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(max(p.status, http.StatusOK))
	_ = html.Execute(w, p) // fails only if the buyer has gone
}

func troublePage(status int) paymentPage {
	if status == http.StatusNotFound {
		return paymentPage{status: status, Title: "This link does not work", Text: "Check that all of it was copied."}
	}
	return paymentPage{status: status, refresh: 3 * time.Second, Title: "The shop is busy", Text: "This page will try again by itself."}
}

func pageAbout(order *shop.Order, title, text string) paymentPage {
	return paymentPage{Title: title, Text: text, Order: order.ID, Total: order.Currency.Format(order.Total)}
}

// waitingPage loads itself again: less often as the wait grows, because a long wait means a crowd.
func waitingPage(order *shop.Order, title, text string) paymentPage {
	page := pageAbout(order, title, text)
	page.status, page.refresh = http.StatusAccepted, min(2*time.Second+time.Since(order.CreatedAt)/10, 10*time.Second)
	return page
}

// outcomePage is for an order that no longer waits for a gateway.
func outcomePage(v app.Visit) paymentPage {
	switch order := v.Order; {
	case v.Next != "":
		return paymentPage{redirect: v.Next}
	case order.Status == shop.Paid, order.Status == shop.Fulfilled:
		return pageAbout(order, "Thank you", "Your order is paid.")
	case order.Refunded > 0:
		return pageAbout(order, "This order is "+string(order.Status), "Your payment is being refunded. It can take some days to reach your account.")
	default:
		return pageAbout(order, "This order is "+string(order.Status), "It can no longer be paid. To buy these items, please order again.")
	}
}

func (s *server) payPage(r *http.Request, link app.PaymentLink) (paymentPage, error) {
	switch v, err := s.app.OpenPayment(r.Context(), link); {
	case err != nil:
		return paymentPage{}, err
	case v.Step == shop.StepPay:
		return paymentPage{redirect: v.Next}, nil
	case v.Step == shop.StepDone:
		return outcomePage(v), nil
	case v.Step == shop.StepRefused:
		page := pageAbout(v.Order, "This order cannot be paid just now", "Nothing has been charged. Try again in a minute, or contact the shop.")
		page.status = http.StatusConflict
		return page, nil
	default:
		return waitingPage(v.Order, "Getting your payment page", "Your items are held while you wait. This page will move on by itself."), nil
	}
}

func (s *server) returnPage(r *http.Request, link app.PaymentLink) (paymentPage, error) {
	payPath := strings.TrimSuffix(r.URL.Path, app.ReturnPage)
	switch v, err := s.app.ReturnFromPayment(r.Context(), link); {
	case err != nil:
		return paymentPage{}, err
	case v.Unconfirmed():
		page := waitingPage(v.Order, "Confirming your payment", "If you have paid there is nothing more to do: you will get your order, or your money back.")
		page.Link, page.LinkText = payPath, "I have not paid yet"
		return page, nil
	case v.Step == shop.StepDone:
		return outcomePage(v), nil
	default:
		page := pageAbout(v.Order, "The payment did not go through", "Nothing has been charged, and your items are still held.")
		page.Link, page.LinkText = payPath, "Try again"
		return page, nil
	}
}

func (s *server) testPage(r *http.Request, link app.PaymentLink) (paymentPage, error) {
	v, err := s.app.TestPayment(r.Context(), link, nil)
	if err != nil || v.Step != shop.StepPay {
		return paymentPage{redirect: strings.TrimSuffix(r.URL.Path, app.TestPage)}, err
	}
	page := pageAbout(v.Order, "Test payment", "This shop is for trying things out. No money will move.")
	page.Choice = true
	return page, nil
}

func (s *server) testChoice(r *http.Request, link app.PaymentLink) (paymentPage, error) {
	_, err := s.app.TestPayment(r.Context(), link, new(r.PostFormValue("choice") == "pay"))
	return paymentPage{redirect: strings.TrimSuffix(r.URL.Path, app.TestPage) + app.ReturnPage}, err
}
