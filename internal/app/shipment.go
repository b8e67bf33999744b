package app

import (
	"context"

	"doorbuster/internal/sheet"
	"doorbuster/internal/shop"
	"doorbuster/internal/store"
)

// maxPassedOver bounds the paid orders with nothing to ship that one page reads past.
const maxPassedOver = 5000

// OrdersToShip returns a page of the orders that have something left to ship, oldest first, and only those of a sale
// if one is given. A page may be short, or empty, and still have a next.
func (s *Selling) OrdersToShip(ctx context.Context, sale shop.ID, after string, limit int) (page Page[*shop.Order], err error) {
	var which store.OrderSelection
	if sale != 0 {
		if which.Sale, err = s.db.Sale(ctx, sale); err != nil {
			return page, err
		}
	}
	last, passed := shop.IDOf(after), 0
	for step := limit + 1; ; step = ordersPerPage {
		orders, err := s.db.UnshippedAfter(ctx, which, last, step)
		if err != nil {
			return page, err
		}
		for _, order := range orders {
			wanted := len(order.ToShip()) > 0 && (sale == 0 || order.InSale(sale))
			if wanted && len(page.Items) == limit || passed == maxPassedOver {
				page.Next = new(last.String())
				return page, nil
			}
			if last = order.ID; wanted {
				order.ShowToStaff()
				page.Items = append(page.Items, order)
			} else {
				passed++
			}
		}
		if len(orders) < step {
			return page, nil
		}
	}
}

// ShipOrder is FulfillOrder for people, who may be looking at an old page: it refuses an order that is not ready to ship.
func (s *Selling) ShipOrder(ctx context.Context, r *Request, id shop.ID, how shop.Fulfilment) (*shop.Order, error) {
	return s.runOrder(ctx, s.lanes.payments, r, "fulfill order", shop.FulfillOrder{OnOrder: shop.OnOrder{ID: id}, Fulfilment: how, OnlyIfReady: true})
}

func (e exportRun) shipments() pager {
	write := sheet.Shipments().Start(e.out)
	return e.eachOf(e.db.UnshippedAfter, func(order *shop.Order) { write(sheet.ShipmentRows(order)...) })
}
