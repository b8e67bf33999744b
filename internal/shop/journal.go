package shop

import "time"

// JournalLifetime is how long the log of changes is kept.
const JournalLifetime = 400 * 24 * time.Hour

const maxChangeBytes = 1000

// A Change is one line of the log of who changed what.
type Change struct {
	ID   ID
	At   time.Time
	Who  string
	What string
}

// NoteChange adds a line to the log.
type NoteChange struct{ Who, What string }

func (NoteChange) Validate() error { return nil }

func (NoteChange) Needs(*Keys) {}

func (n NoteChange) Apply(book *Book) (ID, error) {
	change := &Change{ID: book.NewID(), At: book.Now, Who: n.Who, What: Excerpt(n.What, maxChangeBytes)}
	book.Journal.put(book, change.ID, change)
	return change.ID, nil
}
