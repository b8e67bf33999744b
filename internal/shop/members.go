package shop

import (
	"cmp"
	"strings"
	"time"
)

// MaxMembers bounds a sale's list.
const MaxMembers = 1_000_000

// ReasonMembersOnly refuses somebody who is not known to be on a sale's list. The refusal's value "sale" says whose.
const ReasonMembersOnly Reason = "members_only"

// MemberRules keep a sale for those on a list. A new list is written under a
// new id before the sale names it, so that replacing a long one is atomic.
type MemberRules struct {
	List  ID        `json:"list,omitzero" readOnly:"true" doc:"Changes when the list is replaced."`
	Until time.Time `json:"until,omitzero" doc:"When the sale opens to everyone. Absent for never."`
}

// MembersOnly reports whether the sale is, or once it starts will be, kept for its members.
func (r SaleRules) MembersOnly(now time.Time) bool {
	return r.Members != nil && !r.Ended(now) && (r.Members.Until.IsZero() || now.Before(r.Members.Until))
}

// A Member is one line of a list: a mailbox, or a customer of the operator's own shop.
type Member struct {
	Key   MemberKey
	Email string // as it was given; empty for a customer
}

// A MemberKey is a list's id, a space, and a [MemberName].
type MemberKey string

// A MemberName is the Origin of a mailbox, or the ShopperID of a customer.
type MemberName string

// In is the name's key in a list.
func (n MemberName) In(list ID) MemberKey { return MemberKey(list.String() + " " + string(n)) }

// Name is who the member is, in any list.
func (m *Member) Name() MemberName {
	_, name, _ := strings.Cut(string(m.Key), " ")
	return MemberName(name)
}

// Person is the member as they were given.
func (m *Member) Person() Person {
	if m.Email != "" {
		return Person{Email: m.Email}
	}
	return Person{Customer: CustomerID(strings.TrimPrefix(string(m.Name()), customerPrefix))}
}

// MemberNames are those under which a person may be listed.
func (p Person) MemberNames() (names []MemberName) {
	if p.Email != "" {
		names = append(names, MemberName(MailboxOrigin(p.Email)))
	}
	if p.Customer != "" {
		names = append(names, MemberName(p.Customer.Shopper()))
	}
	return names
}

// People are some members, as an operator names them.
type People struct {
	Emails    []string     `json:"emails,omitzero" required:"false" doc:"Spellings of one mailbox are one member."`
	Customers []CustomerID `json:"customer_ids,omitzero" required:"false" doc:"Your own shop's customers."`
}

// ValidateEmail refuses an address that mail from the Internet could not reach.
func ValidateEmail(email string) error { return validateEmail(email) }

// Members returns the people's lines of a list. The same one may come twice.
func (p People) Members(list ID) ([]*Member, error) {
	members := make([]*Member, 0, len(p.Emails)+len(p.Customers))
	for i, email := range p.Emails {
		email = strings.TrimSpace(email)
		if err := validateEmail(email); err != nil {
			return nil, Invalid("address %d: %v", i+1, err)
		}
		members = append(members, &Member{Key: MemberName(MailboxOrigin(email)).In(list), Email: email})
	}
	for i, customer := range p.Customers {
		if err := customer.Validate(); err != nil {
			return nil, Invalid("customer %d: %v", i+1, err)
		}
		members = append(members, &Member{Key: MemberName(customer.Shopper()).In(list)})
	}
	return members, nil
}

// MemberCounts say how long a list is.
type MemberCounts struct {
	Emails    int64 `json:"emails"`
	Customers int64 `json:"customer_ids"`
}

// MemberObstacles says what keeps all of a sale's members from buying. Only whether a count is zero matters.
func (s *Sale) MemberObstacles(listed MemberCounts, has Facilities) []Obstacle {
	switch {
	case listed == MemberCounts{}:
		return []Obstacle{{Cause: CauseNoMembers, Message: "it is for members, and its list is empty"}}
	case listed.Customers == 0 && !has.Mail:
		return []Obstacle{{Cause: CauseNoMail, Message: "it is for members, and without mail none can prove their address"}}
	}
	return nil
}

// listed finds a buyer's line through lookups, which return nil for a row that is not loaded.
// A typed email address counts only as an operator's word.
func (r *MemberRules) listed(buyer Buyer, typed string, shopperOf func(ShopperID) *Shopper, lineOf func(MemberKey) *Member) (found *Member) {
	try := func(name MemberName) { found = cmp.Or(found, lineOf(name.In(r.List))) }
	if buyer.Shopper.IsCustomer() {
		try(MemberName(buyer.Shopper))
	}
	if buyer.Email != "" {
		try(MemberName(MailboxOrigin(buyer.Email)))
	}
	if buyer.Operator && typed != "" {
		try(MemberName(MailboxOrigin(typed)))
	}
	if shopper := shopperOf(buyer.Shopper); shopper != nil && shopper.Person != "" {
		try(MemberName(shopper.Person))
	}
	return found
}

// bindsToList reports whether a buyer has to be listed. An operator's order for nobody in particular does not.
func (r SaleRules) bindsToList(buyer Buyer, now time.Time) bool {
	return r.MembersOnly(now) && buyer.Shopper != ""
}

// member names the rows that say whether a buyer is a member, and none in a sale that is for everyone.
// It returns the buyer as [Book.asMember] will.
func (k *Keys) member(rules *SaleRules, buyer Buyer, typed string) Buyer {
	if rules.Members == nil || !rules.bindsToList(buyer, k.book.Now) {
		return buyer
	}
	return buyer.listedAs(rules.Members.listed(buyer, typed, k.book.Shoppers.peek, k.book.Members.peek))
}

// member returns the line of a buyer whom the list binds, or nil.
func (b *Book) member(rules *SaleRules, buyer Buyer, typed string) *Member {
	// A proof in this very batch leads to a line that was not loaded, and so counts from the next.
	return rules.Members.listed(buyer, typed, b.Shoppers.ifLoaded, b.Members.ifLoaded)
}

// asMember has a buyer's limits count by their listed address, or a member could prove any number of guests.
func (b *Book) asMember(rules *SaleRules, buyer Buyer, typed string) Buyer {
	if rules.Members == nil || !rules.bindsToList(buyer, b.Now) {
		return buyer
	}
	return buyer.listedAs(b.member(rules, buyer, typed))
}

func (b Buyer) listedAs(member *Member) Buyer {
	if member != nil && !b.Operator {
		b.Email = cmp.Or(member.Email, b.Email)
	}
	return b
}

// admitMember refuses a buyer whom a sale's list leaves out.
func (b *Book) admitMember(sale ID, rules *SaleRules, buyer Buyer, typed string) *Error {
	if !rules.bindsToList(buyer, b.Now) || b.member(rules, buyer, typed) != nil {
		return nil
	}
	until := ""
	if at := rules.Members.Until; !at.IsZero() {
		until = " until " + at.Format(time.RFC3339)
	}
	return Refuse(CodeForbidden, "sale %s is for its members%s; a listed email address has to be proved first, with POST /proof", sale, until).
		Because(ReasonMembersOnly).With("sale", sale)
}

// mayBuy refuses unless a variant's sales let a buyer order it now.
func (b *Book) mayBuy(variant *Variant, buyer Buyer, typed string) error {
	if err := variant.open(b.Now, buyer); err != nil {
		return err
	}
	if offer := variant.running(b.Now); offer != nil && offer.Members != nil {
		if refusal := b.admitMember(offer.Sale, &offer.SaleRules, buyer, typed); refusal != nil {
			return refusal.about(variant.SKU)
		}
	}
	return nil
}

// admitEntrant refuses a stranger's entry, and a member's under another address, of which they could make any number.
func (b *Book) admitEntrant(draw *Draw, buyer Buyer, email string) error {
	if refusal := b.admitMember(draw.Sale, &draw.Rules, buyer, ""); refusal != nil {
		return refusal
	}
	if !draw.Rules.bindsToList(buyer, b.Now) {
		return nil
	}
	if listed := b.member(&draw.Rules, buyer, "").Email; listed != "" && MailboxOf(listed) != MailboxOf(email) {
		return Refuse(CodeForbidden, "enter with the %s that is on the sale's list", Field("email")).Because("member_email")
	}
	return nil
}

// Membership is where a shopper stands with a sale's list.
type Membership struct {
	MembersOnly bool      `json:"members_only" doc:"The sale is kept for its members at present."`
	Member      bool      `json:"member" doc:"It is, and you are one. If you are listed by email, prove the address first."`
	Until       time.Time `json:"until,omitzero" doc:"When it opens to everyone, if ever."`

	Proved Origin `json:"-"` // the mailbox that the shopper last proved
}

// CheckMembership changes nothing.
type CheckMembership struct {
	Sale  ID
	Rules SaleRules
	Buyer Buyer
}

func (CheckMembership) Validate() error { return nil }

func (c CheckMembership) Needs(keys *Keys) {
	keys.peeking().shopper(c.Buyer.Shopper)
	keys.member(&c.Rules, c.Buyer, "")
}

func (c CheckMembership) Apply(book *Book) (Membership, error) {
	if !c.Rules.MembersOnly(book.Now) {
		return Membership{}, nil
	}
	return Membership{
		MembersOnly: true, Member: book.member(&c.Rules, c.Buyer, "") != nil, Until: c.Rules.Members.Until, Proved: book.shopper(c.Buyer.Shopper).Person,
	}, nil
}

// SetMembers gives a sale a list that has been written, changes when it stops binding, or takes it away.
type SetMembers struct {
	Sale   ID
	List   ID         // zero keeps the list
	Until  *time.Time // nil keeps the time, and the zero time is never
	Remove bool
}

// MembersSet is a sale after [SetMembers].
type MembersSet struct {
	Sale     Sale
	Replaced ID // the list that it no longer has, if any
}

// NoMembers refuses a sale that has no list.
func NoMembers(sale ID) error { return Refuse(CodeNotFound, "sale %s has no list of members", sale) }

func (SetMembers) Validate() error { return nil }

func (s SetMembers) Needs(keys *Keys) { EditSale{ID: s.Sale}.Needs(keys) }

func (s SetMembers) Apply(book *Book) (set MembersSet, err error) {
	stored := book.Sales.get(s.Sale)
	if stored == nil {
		return set, NoSale(s.Sale)
	}
	sale, before := *stored, MemberRules{}
	setIfSet(&before, stored.Members)
	rules := MemberRules{List: cmp.Or(s.List, before.List), Until: cmp.Or(s.Until, &before.Until).UTC()}
	switch sale.Members = &rules; {
	case s.Remove:
		sale.Members = nil
	case rules.List == 0:
		return set, NoMembers(s.Sale)
	}
	if s.Remove || rules.List != before.List {
		set.Replaced = before.List
	}
	set.Sale, err = book.saveSale(sale, stored)
	return set, err
}
