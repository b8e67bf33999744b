package rehearse

import (
	"context"
	"fmt"
	"time"

	"doorbuster/internal/shop"
)

// SellOut ends a sale whose length was not known in advance. While the crowd is
// shopping it withdraws all but about left units, and returns once buyers are turned away.
func (s *Sale) SellOut(ctx context.Context, left int) error {
	var counts stock
	if err := s.client.send(ctx, s.client.get("/inventory/"+string(s.SKU)), &counts); err != nil {
		return fmt.Errorf("read the stock: %w", err)
	}
	withdrawn := counts.Available - left
	adjustment := struct {
		SKU   shop.SKU `json:"sku"`
		Delta int      `json:"delta"`
	}{s.SKU, -withdrawn}
	err := s.client.send(ctx, s.client.post("/inventory/adjust", fmt.Sprint(s.SKU, "-less-", withdrawn), adjustment), nil)
	if final(err) && err != nil && 2*left < counts.Available {
		return s.SellOut(ctx, 2*left) // the crowd bought more than left in the meantime
	}
	if err != nil {
		return fmt.Errorf("withdraw stock: %w", err)
	}
	s.Stock -= withdrawn

	for s.turnedAway.Load() < int64(s.Connections) {
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}
