package shop

import "time"

// AnswerLifetime is how long the outcome of an asynchronous request can be fetched.
const AnswerLifetime = time.Hour

// An Answer is the outcome of a request whose caller did not wait for it. It
// is no receipt: a refusal kept here does not use up an idempotency key.
type Answer struct {
	ID       ID
	Result   string // JSON, unless there is a Refusal
	Replayed bool
	Refusal  *Error
}

// SaveAnswer keeps an Answer, and tells of an Event if that has a type.
type SaveAnswer struct {
	Answer
	Event Event
}

func (SaveAnswer) Validate() error { return nil }

func (s SaveAnswer) Size() int { return SmallCommand + len(s.Result) }

func (SaveAnswer) Needs(*Keys) {}

func (s SaveAnswer) Apply(book *Book) (struct{}, error) {
	book.Answers.put(book, s.ID, &s.Answer)
	if s.Event.Type != "" {
		book.tell(s.Event)
	}
	return struct{}{}, nil
}
