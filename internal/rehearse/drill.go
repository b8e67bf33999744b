package rehearse

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"doorbuster/internal/shop"
)

const (
	drillBuyers = 3 // one of each habit that waits for its answer

	// obeyWithin is far longer than nodes take to hear of a switch.
	obeyWithin = 10 * time.Second
)

// A drill is one shop, whose switches are tried in turn.
type drill struct {
	client  *Client
	product string // the path of one
	guest   string // a token
}

// Drill turns each switch off, sees that its feature stops and that shoppers
// can still order and pay, sees it come back, and leaves the switch as it was.
func (r Report) Drill(ctx context.Context, client *Client) error {
	sale, err := Open(ctx, client, Plan{Buyers: 1, Stock: 1, Connections: 1})
	if err != nil {
		return err
	}
	var guest struct {
		Token string `json:"token"`
	}
	var switches switchList
	if err := errors.Join(
		client.send(ctx, client.post("/sessions", "", struct{}{}).as(""), &guest),
		client.send(ctx, client.get("/switches"), &switches),
	); err != nil {
		return fmt.Errorf("prepare the drill: %w", err)
	}

	d, failed := drill{client: client, product: "/products/" + string(sale.SKU), guest: guest.Token}, false
	r.printf("Turning each switch off, ordering and paying, and turning it back:\n\n")
	for _, one := range switches.Items {
		var differences []string
		if err := d.exercise(ctx, one.Switch); ctx.Err() != nil {
			return errors.New("the drill was interrupted")
		} else if err != nil {
			differences, failed = []string{err.Error()}, true
		}
		r.verdict(differences, "%-17s %s", one.Name, one.Effect)
	}
	r.printf("\n")
	if failed {
		return errors.New("the drill failed")
	}
	return nil
}

type switchList struct {
	Items []struct {
		shop.Switch
		On bool `json:"on"`
	} `json:"items"`
}

func (d drill) exercise(ctx context.Context, one shop.Switch) (err error) {
	defer func() { err = errors.Join(err, d.set(context.WithoutCancel(ctx), one.Name, one.State)) }()
	if err := d.turn(ctx, one.Name, shop.SwitchOff); err != nil {
		return err
	}
	sale, err := Open(ctx, d.client, Plan{Buyers: drillBuyers, Stock: drillBuyers, Connections: drillBuyers})
	if err != nil {
		return err
	}
	if _, err := sale.Play(ctx); err != nil {
		return err
	}
	for _, b := range sale.buyers {
		if !b.paid {
			return errors.Join(errors.New("a buyer could not order and pay while it was off"), b.failure)
		}
	}
	return d.turn(ctx, one.Name, shop.SwitchOn)
}

func (d drill) set(ctx context.Context, name shop.Feature, state shop.SwitchState) error {
	put := d.client.post("/switches/"+string(name), "", shop.SwitchChoice{State: state})
	put.method = http.MethodPut
	if err := d.client.send(ctx, put, nil); err != nil {
		return fmt.Errorf("set it to %s: %w", state, err)
	}
	return nil
}

// turn sets a switch, and waits until a shopper can tell.
func (d drill) turn(ctx context.Context, name shop.Feature, state shop.SwitchState) error {
	if err := d.set(ctx, name, state); err != nil {
		return err
	}
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		on, err := d.works(ctx, name)
		if err == nil && on == (state == shop.SwitchOn) {
			return nil
		}
		if ctx.Err() != nil || time.Since(began) > obeyWithin {
			return errors.Join(fmt.Errorf("the feature was not %s within %s", state, obeyWithin), err)
		}
	}
}

// works tries a feature as a guest. Of one that the API does not show, it takes the node's word.
func (d drill) works(ctx context.Context, name shop.Feature) (bool, error) {
	path, shown := map[shop.Feature]string{
		shop.FeatureSearch: "/products?q=rehearsal", shop.FeatureWishlist: "/wishlist", shop.FeatureOrderHistory: "/orders",
		shop.FeatureProductDetails: d.product, shop.FeatureRelated: d.product + "/related",
	}[name]
	if shown {
		var answer struct {
			Simplified bool `json:"simplified"`
		}
		err := d.client.attempt(ctx, d.client.get(path).as(d.guest), &answer)
		if refused, ok := errors.AsType[*refusal](err); ok && refused.Code == shop.CodeSwitchedOff {
			return false, nil
		}
		return !answer.Simplified, err
	}
	var switches switchList
	err := d.client.attempt(ctx, d.client.get("/switches"), &switches)
	for _, one := range switches.Items {
		if one.Name == name {
			return one.On, nil
		}
	}
	return false, err
}
