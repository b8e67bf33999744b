package shop

import (
	"cmp"
	"maps"
)

// A Feature is something that the shop can do without, to leave more for orders.
type Feature string

const (
	FeatureSearch         Feature = "search"
	FeatureWishlist       Feature = "wishlist"
	FeatureOrderHistory   Feature = "order_history"
	FeatureProductDetails Feature = "product_details"
	FeatureRelated        Feature = "related_products"
	FeatureMail           Feature = "mail"
	FeatureOrderResult    Feature = "order_result"
	FeaturePaymentLinks   Feature = "payment_links"
)

// A SwitchState is the operator's choice for a feature.
type SwitchState string

const (
	SwitchOn   SwitchState = "on"
	SwitchOff  SwitchState = "off"
	SwitchAuto SwitchState = "auto" // on, except at a node that is overloaded
)

const maxSwitchMessageBytes = 500

// A Switch turns a feature on and off.
type Switch struct {
	Name    Feature     `json:"name"`
	State   SwitchState `json:"state" enum:"on,off,auto"`
	Message string      `json:"message" doc:"What shoppers are told while it is off."`
	Effect  string      `json:"effect" doc:"What happens while it is off."`
}

func defaultSwitches() [8]Switch {
	return [...]Switch{
		{FeatureSearch, SwitchAuto, "Search is taking a short break. You can still browse and buy.", "Searches are refused."},
		{FeatureWishlist, SwitchAuto, "Wishlists are taking a short break. Yours is safe.", "Wishlists are neither shown nor changed."},
		{FeatureOrderHistory, SwitchAuto, "Order history is taking a short break. Your orders are safe.", "Shoppers cannot list their orders. Each order still opens."},
		{FeatureProductDetails, SwitchAuto, "We are showing a simpler page while the shop is busy.", "Shoppers get products without a description, and with one image."},
		{FeatureRelated, SwitchAuto, "Suggestions are taking a short break.", "Related products are refused."},
		{FeatureMail, SwitchAuto, "Our mail may take a little longer than usual.", "Mail waits, and is sent afterwards."},
		{FeatureOrderResult, SwitchAuto, "We are placing your order. This page will show the result.", "The storefront orders asynchronously, and shows the outcome when it comes."},
		{FeaturePaymentLinks, SwitchAuto, "Your items are held. Pay from your order's link before the hold ends.", "The gateway is not called until the buyer opens the order's payment link."},
	}
}

// A SwitchChoice is what an operator has set.
type SwitchChoice struct {
	State   SwitchState `json:"state" enum:"on,off,auto"`
	Message *string     `json:"message,omitzero" doc:"What shoppers are told. Absent leaves it as it is, and empty restores the default."`
}

// Switches holds the choices that an operator has made. It is replaced, never changed.
type Switches map[Feature]SwitchChoice

// State returns the state of a feature's switch.
func (s Switches) State(name Feature) SwitchState { return cmp.Or(s[name].State, SwitchAuto) }

// All returns every switch.
func (s Switches) All() []Switch {
	all := defaultSwitches()
	for i := range all {
		all[i].State = s.State(all[i].Name)
		if message := s[all[i].Name].Message; message != nil {
			all[i].Message = cmp.Or(*message, all[i].Message)
		}
	}
	return all[:]
}

// Find returns a feature's switch.
func (s Switches) Find(name Feature) (Switch, error) {
	var names []Feature
	for _, one := range s.All() {
		if one.Name == name {
			return one, nil
		}
		names = append(names, one.Name)
	}
	return Switch{}, Refuse(CodeNotFound, "there is no switch %.60q; the switches are %v", name, names)
}

// SetSwitch changes one switch.
type SetSwitch struct {
	Name Feature
	SwitchChoice
}

func (s SetSwitch) Validate() error {
	if _, err := Switches(nil).Find(s.Name); err != nil {
		return err
	}
	if s.State != SwitchOn && s.State != SwitchOff && s.State != SwitchAuto {
		return Invalid("state must be on, off or auto")
	}
	if s.Message == nil {
		return nil
	}
	return validateLine("message", *s.Message, maxSwitchMessageBytes)
}

func (SetSwitch) Needs(keys *Keys) { keys.Profile() }

func (s SetSwitch) Apply(book *Book) (Switch, error) {
	profile, switches := book.profile(), Switches{}
	maps.Copy(switches, profile.Switches)
	switches[s.Name] = SwitchChoice{State: s.State, Message: cmp.Or(s.Message, switches[s.Name].Message)}
	profile.Switches = switches
	book.editCatalog()
	return switches.Find(s.Name)
}
