// Package shop owns the vocabulary and the rules: stock, products and orders,
// and the commands that change them. It does no I/O. A command names the rows
// it needs, someone else locks and loads them into a [Book], and the command is
// then plain Go on that Book, the same on every database.
package shop

// A Command is one change to the shop, with a result of type R.
//
// A batch may be retried on a fresh Book, so a command keeps no state between
// calls. Later commands change the same rows, so its result is a copy.
type Command[R any] interface {
	// Validate refuses what is wrong whatever the shop holds. It runs before
	// the command is queued, so that bad input never reaches the database.
	Validate() error

	// Needs names the rows that Apply reads or changes. It is called again
	// after each round of loading, because one row can name others.
	Needs(keys *Keys)

	// Apply checks first and changes last: when it returns an error, the Book
	// is as it was.
	Apply(book *Book) (R, error)
}

// SmallCommand is the size, in bytes, assumed of a command that gives no other.
const SmallCommand = 256

// SizeOf is roughly how many bytes a command holds and writes. Commands whose
// size is up to the caller say so with a Size method.
func SizeOf[R any](command Command[R]) int {
	if sized, ok := command.(interface{ Size() int }); ok {
		return sized.Size()
	}
	return SmallCommand
}
