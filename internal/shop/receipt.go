package shop

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
)

// ReceiptLifetime is how long an idempotency key is remembered, at least.
const ReceiptLifetime = 72 * time.Hour

const maxReceiptLines = 4

// A Digest is 16 bytes of a SHA-256 hash: not text.
type Digest string

// DigestOf hashes a list of strings.
func DigestOf(parts ...string) Digest {
	sum := hashOf(parts...)
	return Digest(sum[:])
}

func hashOf(parts ...string) [16]byte {
	input := make([]byte, 0, 256)
	for _, part := range parts {
		input = append(binary.AppendUvarint(input, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(input)
	return [16]byte(sum[:])
}

// A Receipt records that a request took effect, and what it was answered. It is
// saved in the same commit as the effect.
type Receipt struct {
	Key     Digest // of the caller and their idempotency key
	ID      ID     // orders receipts by age, for pruning
	Request Digest
	Result  string // JSON
}

// An Outcome is a command's result, and whether it came from a receipt.
type Outcome[R any] struct {
	Result   R
	Replayed bool
}

// Once makes a command take effect once, however often it is sent under one
// key. A refusal leaves no receipt, so the key can be used again.
type Once[R any] struct {
	Command[R]
	Key, Request Digest

	// FormerKey is what Key was while the caller was a guest, if they were.
	FormerKey Digest

	// Guest is who the caller is, or was, if a guest. Their row has the receipt of their first order.
	Guest ShopperID
}

// An UnsureRefusal refused a guest who had no row, and so no lock. While the command waited for
// other locks, the same request may have made that row on another node: see [Once.Reconsider].
type UnsureRefusal struct{ Refusal error }

func (u *UnsureRefusal) Error() string { return u.Refusal.Error() }

func (u *UnsureRefusal) Unwrap() error { return u.Refusal }

// Size is that of the command inside.
func (o Once[R]) Size() int { return SizeOf(o.Command) }

func (o Once[R]) Needs(keys *Keys) {
	o.Command.Needs(keys)
	keys.book.Receipts.want(keys, o.Key)
	if o.FormerKey != "" {
		keys.book.Receipts.want(keys, o.FormerKey)
	}
	if o.Guest != "" {
		keys.book.Shoppers.peek(o.Guest)
	}
}

func (o Once[R]) Apply(book *Book) (Outcome[R], error) {
	receipt := book.Receipts.get(o.Key)
	if receipt == nil && o.FormerKey != "" {
		receipt = book.Receipts.get(o.FormerKey)
	}
	before := book.Shoppers.ifLoaded(o.Guest)
	// Two requests that were sent at once under one key may each have a receipt.
	if kept := o.keptBy(before); kept != nil && (receipt == nil || kept.Request == o.Request) {
		receipt = kept
	}
	if receipt != nil {
		return o.replay(receipt)
	}
	result, err := o.Command.Apply(book)
	if err != nil && o.Guest != "" && before == nil {
		err = &UnsureRefusal{err}
	}
	if err != nil {
		return Outcome[R]{}, err
	}
	made := Receipt{Key: o.Key, Request: o.Request, Result: remember(&result)}
	if after := book.Shoppers.ifLoaded(o.Guest); after != nil && after.First.ID != 0 && (before == nil || before.First.ID == 0) {
		after.First.Receipt = made // the command placed their first order, so the row is being saved
	} else {
		book.saveReceipt(made)
	}
	return Outcome[R]{Result: result}, nil
}

func (b *Book) saveReceipt(receipt Receipt) {
	receipt.ID = b.NewID()
	b.Receipts.put(b, receipt.Key, &receipt)
}

// keptBy returns this key's receipt, if a guest's row has it.
func (o Once[R]) keptBy(guest *Shopper) *Receipt {
	if guest == nil || guest.First.Receipt.Result == "" {
		return nil
	}
	if receipt := &guest.First.Receipt; receipt.Key == o.Key || receipt.Key == o.FormerKey {
		return receipt
	}
	return nil
}

// Reconsider answers anew, given the guest's row as it has been read since the refusal.
func (o Once[R]) Reconsider(refused *UnsureRefusal, guest *Shopper) (*Outcome[R], error) {
	receipt := o.keptBy(guest)
	if receipt == nil {
		return nil, refused.Refusal
	}
	outcome, err := o.replay(receipt)
	return &outcome, err
}

func (o Once[R]) replay(receipt *Receipt) (Outcome[R], error) {
	if receipt.Request != o.Request {
		return Outcome[R]{}, Refuse(CodeKeyReused, "this Idempotency-Key was used for a different request; use a new key for each")
	}
	outcome := Outcome[R]{Replayed: true}
	if err := json.Unmarshal([]byte(receipt.Result), &outcome.Result); err != nil {
		return Outcome[R]{}, fmt.Errorf("read receipt %d: %w", receipt.ID, err)
	}
	return outcome, nil
}

// remember encodes a result. Of an order it keeps only what can change: the
// rest is in the order's own row, and a second copy would slow every sale and
// spread the buyer's address. Of a large cart it keeps nothing, or each unit
// that is added would cost a copy of the whole.
func remember(result any) string {
	if cart, ok := result.(*Cart); ok && len(cart.Items) > maxReceiptLines {
		return "null"
	}
	if order, ok := result.(*Order); ok {
		result = &order.Progress
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		panic(err) // the effect is already in the Book, so the batch must not commit
	}
	return string(encoded)
}
