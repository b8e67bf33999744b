package app

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// What nodes note of a gateway's webhooks.
func (g Gateway) goodWebhook() string { return string(g.Method) + " webhook" }
func (g Gateway) badWebhook() string  { return "bad " + string(g.Method) + " signature" }

// SetUpSteps tells the operator what to do at the gateway.
func (g Gateway) SetUpSteps(publicURL string) string {
	return fmt.Sprintf(g.SetUp, publicURL+"/api/v1"+g.WebhookPath())
}

func (o *Operations) paymentChecks() (checks []doctorCheck) {
	checks = []doctorCheck{{"Ways to pay", o.checkWaysToPay}}
	for _, gateway := range o.services.Gateways() {
		if gateway.Connected() && len(gateway.Fields) > 0 {
			checks = append(checks,
				doctorCheck{gateway.Name, func(ctx context.Context) (Finding, error) { return o.checkGateway(ctx, gateway) }},
				doctorCheck{gateway.Name + "'s webhooks", func(ctx context.Context) (Finding, error) { return o.checkGatewayWebhooks(ctx, gateway) }},
			)
		}
	}
	return checks
}

func (o *Operations) checkWaysToPay(context.Context) (Finding, error) {
	policy, connected := &o.Profile().Payments, o.services.ConnectedGateways()
	for _, method := range policy.Offered(connected) {
		if gateway := o.services.Gateway(method); method.Online() && !gateway.Connected() {
			return Problem.because(fmt.Sprintf("Shoppers are offered %s, which is not connected.", gateway.Name), "Connect it, or take it off the ways to pay.")
		}
	}
	if !policy.Payable(connected) {
		return Warning.because("Shoppers can order, and are not told how to pay.", "In the console's payment settings, connect a gateway or say how to pay by transfer.")
	}
	var offered []string
	for _, method := range policy.Offered(connected) {
		offered = append(offered, string(method))
	}
	return fine("Shoppers can pay by these methods: %s.", strings.Join(offered, ", "))
}

func (o *Operations) checkGateway(ctx context.Context, gateway Gateway) (Finding, error) {
	switch live, err := gateway.client.Check(ctx, o.Profile().Currency, o.Profile().Payments.Gateway(gateway.Method).Methods); {
	case err != nil:
		return Problem.because(fmt.Sprintf("%s could not be used: %v.", gateway.Name, err), "Check its account and the methods that you chose, and that this machine can reach it.")
	case !live && !o.Profile().Scratch:
		return Warning.because("It is in test mode: orders would be paid, and no money would come.", "Connect the live account for a real sale.")
	case live && o.Profile().Scratch:
		return Problem.because("A scratch shop has a live account, and would take real money.", "Use a test account here.")
	}
	return fine("Buyers can pay through %s.", gateway.Name)
}

func (o *Operations) checkGatewayWebhooks(ctx context.Context, gateway Gateway) (Finding, error) {
	good, err := o.db.LastSeen(ctx, gateway.goodWebhook())
	if err != nil {
		return Finding{}, err
	}
	switch bad, err := o.db.LastSeen(ctx, gateway.badWebhook()); {
	case err != nil:
		return Finding{}, err
	case bad.At.After(good.At.Add(lastSeenEvery)):
		return Problem.because("The last webhook was refused for its signature.", "Copy the signing secret again, and make a test payment.")
	case good.At.IsZero():
		return Warning.because("None has arrived yet. Without them, payments are noticed late.", gateway.SetUpSteps(o.PublicURL())+" Then make a test payment.")
	}
	return fine("The last arrived about %v ago.", time.Since(good.At).Round(time.Minute))
}
