package test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// An object is a JSON body, loosely typed so that tests can send wrong ones.
type object = map[string]any

// A request is a value: its methods return changed copies.
type request struct {
	method, path   string
	body           object
	raw            string // sent if there is no body
	token          string
	idempotencyKey string
	forwardedFor   string
	prefer         string
}

func call(method, path string, body object) request {
	return request{method: method, path: "/api/v1" + path, body: body, token: operatorKey}
}

func get(path string) request                { return call(http.MethodGet, path, nil) }
func post(path string, body object) request  { return call(http.MethodPost, path, body) }
func patch(path string, body object) request { return call(http.MethodPatch, path, body) }

func postRaw(path, body string) request {
	r := post(path, nil)
	r.raw = body
	return r
}

// with sets one field of the body.
func (r request) with(field string, value any) request {
	r.body = maps.Clone(r.body)
	r.body[field] = value
	return r
}

// as sends another token, or none.
func (r request) as(token string) request {
	r.token = token
	return r
}

func (r request) keyed(idempotencyKey string) request {
	r.idempotencyKey = idempotencyKey
	return r
}

// A reply is what a client was told, or the error that it got instead.
type reply struct {
	request request
	status  int
	header  http.Header
	body    []byte
	err     error
}

// send never fails the test, so any goroutine may call it.
func (n *node) send(r request) reply {
	answer := reply{request: r}
	answer.err = n.exchange(&answer)
	return answer
}

func (n *node) exchange(answer *reply) error {
	r := answer.request
	if r.body != nil {
		encoded, err := json.Marshal(r.body, json.Deterministic(true))
		if err != nil {
			return err
		}
		r.raw = string(encoded)
	}
	outgoing, err := http.NewRequest(r.method, "http://"+n.address+r.path, strings.NewReader(r.raw))
	if err != nil {
		return err
	}
	if r.raw != "" {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	if r.forwardedFor != "" {
		outgoing.Header.Set("X-Forwarded-For", r.forwardedFor)
	}
	if r.prefer != "" {
		outgoing.Header.Set("Prefer", r.prefer)
	}
	if r.token != "" {
		outgoing.Header.Set("Authorization", "Bearer "+r.token)
	}
	if r.idempotencyKey != "" {
		// Spelled canonically, this header would make net/http resend a failed request behind the test's back.
		outgoing.Header["idempotency-key"] = []string{r.idempotencyKey}
	}
	response, err := n.client.Do(outgoing)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer.status, answer.header = response.StatusCode, response.Header
	answer.body, err = io.ReadAll(response.Body)
	return err
}

// An outcome is a reply in a word: a problem's code, or one of these.
type outcome = string

const (
	isOK       outcome = "200"
	isCreated  outcome = "201"
	unanswered outcome = "no answer"
)

// statusOf is the documented status of each problem.
var statusOf = map[outcome]int{
	"unauthorized": 401, "forbidden": 403, "not_admitted": 403, "not_found": 404, "too_large": 413,
	"sold_out": 409, "cart_empty": 409, "price_changed": 409, "limit_reached": 409, "coupon_unavailable": 409,
	"sale_not_open": 409, "wrong_state": 409, "conflict": 409,
	"invalid": 422, "key_reused": 422, "throttled": 429, "internal": 500,
	"busy": 503, "unavailable": 503, "switched_off": 503, "outcome_unknown": 503,
}

// outcome gives a problem's code only if the problem is well formed, so that every test checks the form.
func (r reply) outcome() outcome {
	if r.err != nil {
		return unanswered
	}
	if r.status < http.StatusBadRequest {
		return fmt.Sprint(r.status)
	}
	var p problem
	switch err := json.Unmarshal(r.body, &p); {
	case err != nil || r.header.Get("Content-Type") != "application/problem+json" || p.Detail == "":
		return fmt.Sprintf("%d without a problem", r.status)
	case statusOf[p.Code] != r.status:
		return fmt.Sprintf("%s with status %d", p.Code, r.status)
	case (r.status == http.StatusServiceUnavailable || r.status == http.StatusTooManyRequests) && r.header.Get("Retry-After") == "":
		return p.Code + " without Retry-After"
	}
	return p.Code
}

func (r reply) replayed() bool { return r.header.Get("Idempotent-Replayed") == "true" }

func (r reply) String() string {
	return fmt.Sprintf("%s %.100s: %s: %.400v", r.request.method, r.request.path, r.outcome(), cmp.Or[any](r.err, string(r.body)))
}

func (r reply) want(t *testing.T, want outcome) reply {
	t.Helper()
	if r.outcome() != want {
		t.Fatalf("want %s, got %v", want, r)
	}
	return r
}

func decode[T any](t *testing.T, r reply) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(r.body, &value); err != nil {
		t.Fatalf("%v: %v", r, err)
	}
	return value
}

type replies []reply

// A tally is how many replies should have an outcome.
type tally struct {
	outcome outcome
	count   int
}

func ok(count int) tally                    { return tally{isOK, count} }
func created(count int) tally               { return tally{isCreated, count} }
func refused(code outcome, count int) tally { return tally{code, count} }

func (rs replies) byOutcome() map[outcome]replies {
	groups := map[outcome]replies{}
	for _, r := range rs {
		outcome := r.outcome()
		groups[outcome] = append(groups[outcome], r)
	}
	return groups
}

// want accounts for every reply.
func (rs replies) want(t *testing.T, tallies ...tally) {
	t.Helper()
	groups := rs.byOutcome()
	for _, want := range tallies {
		if got := len(groups[want.outcome]); got != want.count {
			t.Errorf("got %d of %s, want %d", got, want.outcome, want.count)
		}
		delete(groups, want.outcome)
	}
	for _, group := range groups {
		t.Errorf("got %d unexpected replies such as %v", len(group), group[0])
	}
}

// wantOnly allows any number of each outcome, and no other.
func (rs replies) wantOnly(t *testing.T, allowed ...outcome) map[outcome]replies {
	t.Helper()
	groups := rs.byOutcome()
	var tallies []tally
	for _, outcome := range allowed {
		tallies = append(tallies, tally{outcome, len(groups[outcome])})
	}
	rs.want(t, tallies...)
	return groups
}
