package main

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

// openSale starts a sale with a limit of one and a coupon that each may use once, and lists guests to buy in it.
func openSale(ctx context.Context, t *trial) error {
	now := time.Now()
	sale := fmt.Sprintf(`{"name":"Drop","starts_at":%q,"ends_at":%q,"items":[{"sku":"sku-1","price":3900,"limit_per_customer":1}]}`,
		now.Add(-time.Minute).Format(time.RFC3339), now.Add(time.Hour).Format(time.RFC3339))
	if _, err := t.call(ctx, "POST /sales", sale); err != nil {
		return err
	}
	coupon := fmt.Sprintf(`{"code":"TENOFF","percent_off":10,"max_uses":%d,"max_uses_per_customer":1}`, plenty)
	if _, err := t.call(ctx, "POST /coupons", coupon); err != nil {
		return err
	}
	// A token costs far less than an order, so half the time makes enough.
	_, err := t.run(ctx, load{script: "guests", status: http.StatusCreated}, (warmUp+t.Duration)/2, nil)
	return err
}
