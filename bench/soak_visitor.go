package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

// A visitor browses, and places one order. After a failure it sends nothing more.
type visitor struct {
	*trial
	ctx    context.Context
	number int
	err    error

	heard struct { // the latest of each
		Token      string `json:"token"`
		ID         string `json:"id"`
		PaymentURL string `json:"payment_url"`
	}
}

func (v *visitor) shop() error {
	const ways = 7 // shares no factor with soakProducts, so that every product is bought in every way
	product := 1 + v.number%soakProducts
	item := fmt.Sprintf(`{"sku":"sku-%d","quantity":1}`, product)
	email := fmt.Sprintf(`"email":"buyer-%d@example.com"`, v.number)
	v.send(http.StatusOK, "GET /api/v1/products?limit=20&q="+things[v.number%len(things)], "", "")
	v.send(http.StatusOK, fmt.Sprintf("GET /products/product-%d", product), "", "")

	switch v.number % ways {
	case 0, 1:
		v.send(http.StatusCreated, "POST /api/v1/orders", operatorKey, `{`+email+`,"hold_seconds":2,"items":[`+item+`]}`)
	case 2:
		v.send(http.StatusCreated, "POST /api/v1/orders", operatorKey, `{`+email+`,"payment":"test","items":[`+item+`]}`)
		v.payOnline()
		v.refund()
	case 3:
		v.checkOut(item, email)
		v.onOrder(http.StatusOK, "cancel", v.heard.Token, "{}")
	case 4:
		v.checkOut(item, email)
		v.onOrder(http.StatusOK, "pay", operatorKey, "{}")
		v.refund()
	default:
		v.checkOut(item, email)
		v.onOrder(http.StatusOK, "pay", operatorKey, "{}")
		v.onOrder(http.StatusOK, "fulfill", operatorKey, "{}")
	}
	return v.err
}

func (v *visitor) checkOut(item, email string) {
	v.send(http.StatusCreated, "POST /api/v1/sessions", "", "{}")
	v.send(http.StatusOK, "POST /api/v1/cart/items", v.heard.Token, item)
	v.send(http.StatusCreated, "POST /api/v1/cart/checkout", v.heard.Token, "{"+email+"}")
}

func (v *visitor) refund() { v.onOrder(http.StatusCreated, "refunds", operatorKey, `{"restock":true}`) }

func (v *visitor) onOrder(status int, action, token, body string) {
	v.send(status, "POST /api/v1/orders/"+v.heard.ID+"/"+action, token, body)
}

// payOnline waits for the test gateway's page, and pays there.
func (v *visitor) payOnline() {
	_, link, _ := strings.Cut(v.heard.PaymentURL, "/pay/")
	for v.err == nil {
		status, _ := v.exchange("GET /pay/"+link, "", "")
		if status != http.StatusAccepted {
			v.expect(http.StatusOK, "the payment page", status, nil)
			break
		}
		time.Sleep(time.Second)
	}
	v.send(http.StatusOK, "POST /pay/"+link+"/test", "", "choice=pay")
}

func (v *visitor) send(want int, route, token, body string) {
	if v.err != nil {
		return
	}
	status, answer := v.exchange(route, token, body)
	if v.expect(want, route, status, answer); v.err == nil && strings.HasPrefix(route, "POST /api/") {
		v.err = json.Unmarshal(answer, &v.heard)
	}
}

func (v *visitor) expect(want int, what string, status int, answer []byte) {
	if v.err == nil && status != want {
		v.err = fmt.Errorf("%s was answered %d, not %d: %.300s", what, status, want, answer)
	}
}

func (v *visitor) exchange(route, token, body string) (status int, answer []byte) {
	ctx, cancel := context.WithTimeout(v.ctx, settleWithin)
	defer cancel()
	method, path, _ := strings.Cut(route, " ")
	var request *http.Request
	if request, v.err = http.NewRequestWithContext(ctx, method, v.server.url+path, strings.NewReader(body)); v.err != nil {
		return 0, nil
	}
	request.Header.Set("X-Forwarded-For", fmt.Sprintf("198.18.%d.%d", v.number/256%256, v.number%256))
	request.Header.Set("Idempotency-Key", rand.Text())
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if strings.HasPrefix(body, "{") {
		request.Header.Set("Content-Type", "application/json")
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	var response *http.Response
	if response, v.err = v.client.Do(request); v.err != nil {
		return 0, nil
	}
	defer response.Body.Close()
	answer, v.err = io.ReadAll(response.Body)
	return response.StatusCode, answer
}
