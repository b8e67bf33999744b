package store

import "doorbuster/internal/shop"

// saveEvents writes a batch's events as one row, which costs an order far less
// than a row of its own would.
func saveEvents(book *shop.Book) []statement {
	if len(book.Events) == 0 {
		return nil
	}
	return []statement{plain("INSERT INTO outbox (id, created_at, events) VALUES (?, ?, ?)",
		book.NewID(), book.Now.UnixMilli(), asJSON(&book.Events))}
}
