package shop

// ReserveID gives a row that no batch writes an id, which under [Once] is the same for every repeat.
type ReserveID struct{}

func (ReserveID) Validate() error { return nil }

func (ReserveID) Needs(*Keys) {}

func (ReserveID) Apply(book *Book) (ID, error) { return book.NewID(), nil }
