package shop

// An EventType names something that the outside world may want to hear of.
type EventType string

const (
	OrderPlaced    EventType = "order.placed"
	OrderPaid      EventType = "order.paid"
	OrderExtended  EventType = "order.extended"
	OrderExpired   EventType = "order.expired"
	OrderCancelled EventType = "order.cancelled"
	OrderFulfilled EventType = "order.fulfilled"
	StockDeducted  EventType = "stock.deducted"
	StockSoldOut   EventType = "stock.sold_out"
	StockRestocked EventType = "stock.restocked"
)

// An Event is saved to the outbox in the same commit as the change it tells of.
type Event struct {
	Type     EventType `json:"type"`
	Order    ID        `json:"order,omitzero"`
	SKU      SKU       `json:"sku,omitzero"`
	Quantity int64     `json:"quantity,omitzero"`
}

func (b *Book) tell(event Event) {
	b.Events = append(b.Events, event)
	b.changes++
}
