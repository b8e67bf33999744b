package app

import (
	"context"

	"doorbuster/internal/commit"
	"doorbuster/internal/shop"
)

// A Switch is shown with what it comes to at the moment.
type Switch struct {
	shop.Switch
	On bool `json:"on" doc:"Whether the feature works at this moment, on the node that answered."`
}

// On reports whether a feature works at this moment. It does no I/O.
func (a *App) On(feature shop.Feature) bool {
	state := a.Profile().Switches.State(feature)
	return state == shop.SwitchOn || state == shop.SwitchAuto && !a.Overloaded()
}

// Overloaded reports whether this node has had to refuse orders or deductions in the last few seconds.
func (a *App) Overloaded() bool { return a.orders.Overloaded() || a.inventory.Overloaded() }

// need refuses while a feature is off, with what shoppers are to be told.
func (a *App) need(feature shop.Feature) error {
	if a.On(feature) {
		return nil
	}
	off, _ := a.Profile().Switches.Find(feature) // every Feature has one
	return shop.Refuse(shop.CodeSwitchedOff, "%s", off.Message)
}

// Switches returns every switch, as this node knows them.
func (a *App) Switches() (switches []Switch) {
	for _, one := range a.Profile().Switches.All() {
		switches = append(switches, Switch{Switch: one, On: a.On(one.Name)})
	}
	return switches
}

// SetSwitch changes a switch: on this node before it returns, and on the others
// within a second. No request can flood its lane.
func (a *App) SetSwitch(ctx context.Context, name shop.Feature, choice shop.SwitchChoice) (Switch, error) {
	set, err := commit.Run(ctx, a.upkeep, shop.SetSwitch{Name: name, SwitchChoice: choice})
	return Switch{Switch: set, On: a.On(name)}, err
}
