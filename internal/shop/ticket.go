package shop

import (
	"math"
	"slices"
	"time"
)

// A Ticket is one shopper's place in one sale's queue. It is good for one order.
type Ticket struct {
	Key    Digest
	Sale   ID
	Change int64 // the room's count of changes when this was last saved
	Stub
}

// A Stub is what a node remembers of a ticket. The zero Stub is no ticket.
type Stub struct {
	Number int32
	Used   bool
}

// A QueueState says what a shopper in a queue should be told.
type QueueState string

const (
	QueueNotStarted QueueState = "not_started"
	QueueWaiting    QueueState = "waiting"
	QueueAdmitted   QueueState = "admitted"
	QueuePaused     QueueState = "paused"
	QueueAllHeld    QueueState = "all_held"
	QueueSoldOut    QueueState = "sold_out"
	QueueEnded      QueueState = "ended"
	QueueUsed       QueueState = "used"
	QueueLapsed     QueueState = "lapsed"
)

// A Standing is where a shopper is in a queue.
type Standing struct {
	Position    int64      `json:"position" doc:"A ticket number, fixed once the sale has begun. Before that it is only the order of arrival."`
	Ahead       int64      `json:"ahead" doc:"Shoppers who will be admitted first."`
	Admitted    bool       `json:"admitted" doc:"It is this shopper's turn to place one order."`
	State       QueueState `json:"state" enum:"not_started,waiting,admitted,paused,all_held,sold_out,ended,used,lapsed" doc:"all_held: units may come back. used, lapsed: joining again goes to the back."`
	WaitSeconds int64      `json:"wait_seconds,omitzero" doc:"The shortest that the wait can be, at the present rate."`
	TurnEndsAt  time.Time  `json:"turn_ends_at,omitzero" doc:"Absent while nothing can be bought: turns do not run out then."`
}

// Standing says where a ticket is.
func (r *Room) Standing(stub Stub, now time.Time) Standing {
	s := Standing{Position: r.position(int64(stub.Number)), State: QueueWaiting}
	s.Ahead = max(0, s.Position-r.Admitted-1)
	wave := r.wave(s.Position, now)
	s.Admitted = wave != nil && !stub.Used && now.Before(r.Rules.EndsAt)
	switch {
	case !now.Before(r.Rules.EndsAt):
		s.State = QueueEnded
	case !r.Opened:
		s.State = QueueNotStarted
	case stub.Used:
		s.State = QueueUsed
	case s.Position <= r.Admitted && wave == nil:
		s.State = QueueLapsed
	case r.Stopped != "":
		s.State = r.Stopped
	case s.Admitted:
		s.State, s.TurnEndsAt = QueueAdmitted, wave.Until
	case r.Rate > 0:
		s.WaitSeconds = int64(math.Ceil(float64(s.Ahead+1) / r.Rate))
	}
	return s
}

// Holds reports whether a ticket is waiting or has its turn.
func (r *Room) Holds(stub Stub, now time.Time) bool {
	position := r.position(int64(stub.Number))
	return stub.Number != 0 && !stub.Used && (position > r.Admitted || r.wave(position, now) != nil)
}

// TicketKeys name the tickets that may be a buyer's: their own, then the one
// that they took as a guest before signing in with this token.
func (b Buyer) TicketKeys(sale ID) []Digest {
	keys := []Digest{DigestOf("ticket", sale.String(), string(b.Shopper))}
	if b.Guest != "" {
		keys = append(keys, DigestOf("ticket", sale.String(), string(b.Guest)))
	}
	return keys
}

// Best returns which of a buyer's tickets counts: the earliest that still holds, else any that exists.
func (r *Room) Best(stubs []Stub, now time.Time) (best int) {
	for i, stub := range stubs[1:] {
		rival := stubs[best]
		if rival.Number == 0 || r.Holds(stub, now) && (!r.Holds(rival, now) || r.position(int64(stub.Number)) < r.position(int64(rival.Number))) {
			best = i + 1
		}
	}
	return best
}

// ticket locks a room and a buyer's tickets for it.
func (k *Keys) ticket(sale ID, buyer Buyer) {
	k.book.Rooms.want(k, sale)
	for _, key := range buyer.TicketKeys(sale) {
		k.book.Tickets.want(k, key)
	}
}

// ticket returns a copy of the buyer's ticket, whose Stub is zero if they have none.
func (b *Book) ticket(room *Room, buyer Buyer) Ticket {
	keys := buyer.TicketKeys(room.Sale)
	stubs := make([]Stub, len(keys))
	for i, key := range keys {
		if ticket := b.Tickets.get(key); ticket != nil {
			stubs[i] = ticket.Stub
		}
	}
	best := room.Best(stubs, b.Now)
	return Ticket{Key: keys[best], Sale: room.Sale, Stub: stubs[best]}
}

func (b *Book) saveTicket(room *Room, ticket Ticket) {
	room.Changes++
	ticket.Change = room.Changes
	b.Tickets.put(b, ticket.Key, &ticket)
	b.Rooms.put(b, room.Sale, room)
}

// JoinQueue gives a shopper a place, unless they have one.
type JoinQueue struct {
	Sale  ID
	Buyer Buyer  `json:"-"`
	Seed  uint64 `json:"-"` // random

	// Human says that the shopper has just passed the shop's challenge.
	Human bool `json:"-"`
}

func (JoinQueue) Validate() error { return nil }

func (j JoinQueue) Needs(keys *Keys) { keys.ticket(j.Sale, j.Buyer) }

func (j JoinQueue) Apply(book *Book) (Standing, error) {
	room, err := book.waitingRoom(j.Sale)
	if err != nil {
		return Standing{}, err
	}
	ticket := book.ticket(room, j.Buyer)
	isNew := !room.Holds(ticket.Stub, book.Now)
	switch {
	case !book.Now.Before(room.Rules.EndsAt):
		return Standing{}, Refuse(CodeSaleNotOpen, "the sale has ended")
	case isNew && room.Rules.RequireVerified && !j.Buyer.Verified:
		return Standing{}, Refuse(CodeForbidden, "this sale is for accounts with a verified email address")
	case isNew && room.Rules.WaitingRoom.Challenge && !j.Human:
		return Standing{}, Refuse(CodeForbidden, "joining this queue needs the answer to its challenge")
	case isNew && room.Joined >= MaxPlaces:
		return Standing{}, Refuse(CodeLimitReached, "the queue is full")
	}
	if room.open(book.Now, j.Seed) {
		book.Rooms.put(book, j.Sale, room)
	}
	if isNew {
		room.Joined++
		ticket.Stub = Stub{Number: int32(room.Joined)}
		book.saveTicket(room, ticket)
	}
	return room.Standing(ticket.Stub, book.Now), nil
}

// turns returns the tickets that ordering some items would use: one for each
// running sale that has a queue. It refuses unless it is the buyer's turn in all.
func (b *Book) turns(items []Item, buyer Buyer) (tickets []Ticket, err error) {
	for _, item := range items {
		variant := b.Variants.get(item.SKU)
		if variant == nil || buyer.Operator {
			continue
		}
		offer := variant.running(b.Now)
		if offer == nil || offer.WaitingRoom == nil || slices.ContainsFunc(tickets, func(t Ticket) bool { return t.Sale == offer.Sale }) {
			continue
		}
		room := b.Rooms.get(offer.Sale)
		ticket := b.ticket(room, buyer)
		if ticket.Number == 0 || !room.Standing(ticket.Stub, b.Now).Admitted {
			refusal := Refuse(CodeNotAdmitted, "%q is sold through a queue, and it is not your turn", item.SKU).about(item.SKU)
			refusal.Sale = offer.Sale
			return nil, refusal
		}
		tickets = append(tickets, ticket)
	}
	return tickets, nil
}

// useTurns spends what turns returned. A turn does not come back with its
// order's units: those go to the next in line.
func (b *Book) useTurns(tickets []Ticket) {
	for _, ticket := range tickets {
		room := b.Rooms.get(ticket.Sale)
		room.wave(room.position(int64(ticket.Number)), b.Now).Used++
		ticket.Used = true
		b.saveTicket(room, ticket)
	}
}
