package notify

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"doorbuster/internal/guard"
	"doorbuster/internal/shop"
)

// Limits on one endpoint.
const (
	EndpointSlots   = 8 // requests at once, from one node
	EndpointTimeout = 15 * time.Second
	maxAnswerBytes  = 64 << 10
)

// NewSecret returns a key for signing, in the form that Standard Webhooks libraries take.
func NewSecret() string {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// An Endpoint posts events to one webhook, over connections of its own.
type Endpoint struct {
	breaker *guard.Breaker
	url     string
	signer  *standardwebhooks.Webhook
	client  *http.Client
}

// NewEndpoint connects to nothing yet.
func NewEndpoint(webhook *shop.Webhook, destinations Destinations, breakers *guard.Breakers) (*Endpoint, error) {
	signer, err := standardwebhooks.NewWebhook(webhook.Secret)
	if err != nil {
		return nil, err
	}
	breaker := newBreaker(breakers, BreakerName(webhook.ID), "This webhook's events wait, and are sent afterwards.")
	return &Endpoint{breaker: breaker, url: webhook.URL, signer: signer, client: &http.Client{
		Timeout:       EndpointTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		// No proxy: the check would see only the proxy's address.
		Transport: &http.Transport{
			DialContext:            (&net.Dialer{Timeout: 5 * time.Second, Control: destinations.control}).DialContext,
			TLSHandshakeTimeout:    5 * time.Second,
			MaxIdleConnsPerHost:    EndpointSlots,
			IdleConnTimeout:        30 * time.Second,
			MaxResponseHeaderBytes: maxAnswerBytes,
			DisableCompression:     true,
		},
	}}, nil
}

// Paused says for how much longer nothing should be sent.
func (e *Endpoint) Paused() time.Duration { return e.breaker.Paused() }

// verdict is what an answer says of the endpoint, rather than of one event.
func verdict(status int, err error) error {
	switch status {
	case http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return nil
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusGone:
		return guard.Hopeless(err)
	}
	return err
}

// Post returns the endpoint's status, if it gave one, and an error unless that
// was 2xx. The error quotes neither the URL, which may hold a token, nor the answer.
func (e *Endpoint) Post(ctx context.Context, event shop.Announcement) (status int, err error) {
	request, err := e.sign(ctx, event)
	if err != nil {
		return 0, err
	}
	defer func() { e.breaker.Record(verdict(status, err)) }()
	response, err := e.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return 0, failure.Err
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxAnswerBytes) // only so that the connection can be used again

	switch status = response.StatusCode; status / 100 {
	case 2:
		return status, nil
	case 3:
		return status, fmt.Errorf("the endpoint answered %d, and redirects are not followed", status)
	}
	return status, fmt.Errorf("the endpoint answered %d", status)
}

func (e *Endpoint) sign(ctx context.Context, event shop.Announcement) (*http.Request, error) {
	body, err := json.Marshal(&event)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := e.signer.Sign(event.ID, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Doorbuster")
	request.Header.Set(standardwebhooks.HeaderWebhookID, event.ID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
