package shop

import (
	"cmp"
	"slices"
	"time"
)

// Limits and defaults of a waiting room.
const (
	MaxPlaces          = 2_000_000 // that a room hands out
	DefaultTurnSeconds = 180

	// Admissions that nobody was there to take are kept for this long, and no longer.
	admitBurst = 500 * time.Millisecond
	// Turns are grouped so that about this many waves are live at once.
	wavesPerTurn = 30
)

// WaitingRoom is what an operator says about a sale's queue.
type WaitingRoom struct {
	AdmitPerSecond float64 `json:"admit_per_second" example:"20" doc:"At most. Stock and the payment gateway may allow fewer."`
	TurnSeconds    int64   `json:"turn_seconds,omitzero" doc:"How long an admitted shopper has to order: 180 unless set."`
	Challenge      bool    `json:"challenge,omitzero" doc:"Joining needs the answer to the shop's bot challenge."`
}

func (w WaitingRoom) validate() error {
	if !(w.AdmitPerSecond >= 0.01 && w.AdmitPerSecond <= 100_000) {
		return Invalid("admit_per_second must be from 0.01 to 100000, not %v", w.AdmitPerSecond)
	}
	return within("turn_seconds", cmp.Or(w.TurnSeconds, DefaultTurnSeconds), 1, 3600)
}

// A Room is the state of a sale's queue. Tickets are numbered as they are
// given out; positions are the same numbers with the early ones shuffled.
type Room struct {
	Sale  ID        `json:"-"`
	Rules SaleRules `json:"rules"` // a copy of the sale's

	Changes int64  `json:"changes"` // to its tickets, so that nodes can follow them in order
	Joined  int64  `json:"joined"`
	Opened  bool   `json:"opened"` // Early and Seed are final
	Early   int64  `json:"early"`  // tickets that were given out before the start
	Seed    uint64 `json:"seed"`

	Admitted int64     `json:"admitted"` // the last position that has been called
	PacedTo  time.Time `json:"paced_to"` // up to when the rate has been spent
	Rate     float64   `json:"rate"`     // in effect
	Waves    []Wave    `json:"waves"`

	// While nothing can be bought, turns do not run out. Stopped says why, and StoppedAt since when.
	Stopped   QueueState `json:"stopped"`
	StoppedAt time.Time  `json:"stopped_at"`
}

// A Wave is a run of positions whose turns end together.
type Wave struct {
	First int64     `json:"first"`
	Last  int64     `json:"last"`
	Used  int64     `json:"used"`
	Until time.Time `json:"until"`
}

// NoRoom refuses a sale that does not exist, or has no queue.
func NoRoom(sale ID) error {
	return Refuse(CodeNotFound, "there is no sale %s with a waiting room", sale)
}

// waitingRoom returns a sale's room, if the sale has a queue.
func (b *Book) waitingRoom(sale ID) (*Room, error) {
	if room := b.Rooms.get(sale); room != nil && room.Rules.WaitingRoom != nil {
		return room, nil
	}
	return nil, NoRoom(sale)
}

// saveRoom brings a sale's room up to date. One that is switched off keeps its places.
func (b *Book) saveRoom(sale Sale, isNew bool) {
	room := Room{Sale: sale.ID}
	if !isNew {
		setIfSet(&room, b.Rooms.get(sale.ID))
	}
	if sale.WaitingRoom != nil || room.Rules.WaitingRoom != nil {
		room.Rules = sale.SaleRules
		b.Rooms.put(b, sale.ID, &room)
	}
}

// DueToOpen reports whether the sale has begun and the early tickets are still to be shuffled.
func (r *Room) DueToOpen(now time.Time) bool { return !r.Opened && !now.Before(r.Rules.StartsAt) }

// open draws the shuffle. Until then nobody, not even with the database, can know a good ticket.
func (r *Room) open(now time.Time, seed uint64) (opened bool) {
	if opened = r.DueToOpen(now); opened {
		r.Opened, r.Early, r.Seed = true, r.Joined, seed
	}
	return opened
}

func (r *Room) position(number int64) int64 {
	if number == 0 || number > r.Early {
		return number
	}
	return 1 + int64(shuffled(uint64(number-1), uint64(r.Early), r.Seed))
}

func (r *Room) clock(now time.Time) time.Time {
	if r.Stopped != "" {
		return r.StoppedAt
	}
	return now
}

// wave returns the wave of a position whose turn it is, or nil.
func (r *Room) wave(position int64, now time.Time) *Wave {
	for i := range r.Waves {
		if wave := &r.Waves[i]; position >= wave.First && position <= wave.Last && r.clock(now).Before(wave.Until) {
			return wave
		}
	}
	return nil
}

// Admit calls the next shoppers of a sale's queue. Any node may run it at any
// time: the room's row keeps the pace.
type Admit struct {
	Sale    ID
	MaxRate float64 // that the payment gateway can follow; zero for any
	Seed    uint64  // random
}

func (Admit) Validate() error { return nil }

func (a Admit) Needs(keys *Keys) {
	keys.book.Rooms.want(keys, a.Sale)
	if sale := keys.book.Sales.peek(a.Sale); sale != nil {
		for _, item := range sale.Items {
			keys.book.Variants.peek(item.SKU)
			keys.book.Tallies.peek(SaleUnits(a.Sale, item.SKU))
		}
	}
}

func (a Admit) Apply(book *Book) (admitted int64, err error) {
	room, err := book.waitingRoom(a.Sale)
	if err != nil || book.Now.Before(room.Rules.StartsAt) || !book.Now.Before(room.Rules.EndsAt) {
		return 0, err
	}
	opened := room.open(book.Now, a.Seed)
	units, why := book.supply(book.Sales.get(a.Sale))
	stopped := room.stop(why, book.Now)
	rate := min(room.Rules.WaitingRoom.AdmitPerSecond, cmp.Or(a.MaxRate, room.Rules.WaitingRoom.AdmitPerSecond))
	if why == "" {
		admitted = room.admit(units, rate, book.Now)
	}
	if opened || stopped || admitted > 0 || rate != room.Rate {
		room.Rate = rate
		book.Rooms.put(book, a.Sale, room)
	}
	return admitted, nil
}

// supply is how many units a sale can sell now and, if that is none, why.
func (b *Book) supply(sale *Sale) (units int64, why QueueState) {
	var held int64
	for _, item := range sale.Items {
		if variant := b.Variants.get(item.SKU); variant.Active {
			units += min(variant.Available, b.headroom(Claim{Tally: SaleUnits(sale.ID, item.SKU), Limit: limitOf(item.MaxUnits)}))
			held += variant.Held
		}
	}
	switch {
	case units == 0 && held == 0:
		return 0, QueueSoldOut
	case sale.Paused:
		return 0, QueuePaused
	case units == 0:
		return 0, QueueAllHeld
	}
	return units, ""
}

// stop stops the clock of the turns, or with no reason starts it again.
func (r *Room) stop(why QueueState, now time.Time) (changed bool) {
	switch {
	case why == r.Stopped:
		return false
	case why == "":
		for i := range r.Waves {
			r.Waves[i].Until = r.Waves[i].Until.Add(now.Sub(r.StoppedAt))
		}
	case r.Stopped == "":
		r.StoppedAt = now
	}
	r.Stopped = why
	return true
}

// admit calls as many as the rate allows, while there is a unit for each open turn.
func (r *Room) admit(units int64, rate float64, now time.Time) int64 {
	r.Waves = slices.DeleteFunc(r.Waves, func(w Wave) bool { return !now.Before(w.Until) })
	for _, wave := range r.Waves {
		units -= wave.Last - wave.First + 1 - wave.Used
	}
	gap := time.Duration(float64(time.Second) / rate)
	from := now.Add(-max(admitBurst, gap))
	if r.PacedTo.After(from) {
		from = r.PacedTo
	}
	n := min(int64(now.Sub(from)/gap), units, r.Joined-r.Admitted)
	if n <= 0 {
		return 0
	}

	turn := time.Duration(cmp.Or(r.Rules.WaitingRoom.TurnSeconds, DefaultTurnSeconds)) * time.Second
	if last := len(r.Waves) - 1; last < 0 || r.Waves[last].Last != r.Admitted || r.Waves[last].Until.Before(now.Add(turn)) {
		r.Waves = append(r.Waves, Wave{First: r.Admitted + 1, Until: now.Add(turn + turn/wavesPerTurn)})
	}
	r.Admitted += n
	r.Waves[len(r.Waves)-1].Last = r.Admitted
	r.PacedTo = from.Add(time.Duration(n) * gap)
	return n
}
