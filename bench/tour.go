package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/pquerna/otp/totp"
	"github.com/stripe/stripe-go/v85"
)

// A stop is one request or subcommand of a tour. Its text may name $variables.
type stop struct {
	request string // such as "GET /cart", or the arguments of a subcommand
	body    string // JSON, a form, or a file
	token   string // the variable that holds it; a page has cookies instead
	note    string // tells apart stops with the same request

	form            string // the name of a form of the console
	onAnswer        bool   // that form is on the answer to the stop before
	fileField, file string

	keep   string // a pattern that the answer must match. Its named groups become variables
	repeat bool   // until it does
	aside  bool   // it only prepares for the next
	sqlite bool   // MySQL has no such thing
	once   bool   // it reads the whole shop, and is timed in the first round only
}

func (s stop) String() string {
	return strings.TrimSuffix("`"+strings.TrimSpace(s.request+" "+s.form)+"`, "+s.note, ", ")
}

func (s stop) as(token string) stop       { s.token = token; return s }
func (s stop) noted(note string) stop     { s.note = note; return s }
func (s stop) keeps(pattern string) stop  { s.keep = pattern; return s }
func (s stop) awaits(pattern string) stop { s.keep, s.repeat = pattern, true; return s }
func (s stop) setAside() stop             { s.aside = true; return s }
func (s stop) onSQLite() stop             { s.sqlite = true; return s }
func (s stop) whole() stop                { s.once = true; return s }

// names keeps a field of the answer in a variable.
func (s stop) names(variable, field string) stop {
	return s.keeps(fmt.Sprintf(`"%s":"(?P<%s>[^"]+)"`, field, variable))
}

func page(request string, body ...string) stop {
	return stop{request: request, body: strings.Join(body, "")}
}

func api(request string, body ...string) stop {
	return page(strings.Replace(request, " ", " /api/v1", 1), body...).as("key")
}

func cli(args string) stop { return stop{request: "doorbuster " + args} }

const externalSecret = "whsec_dGhlLWV4dGVybmFsLXNlY3JldC1vZi10aGUtYmVuY2g="

// A tour visits stops, one at a time, as one browser that is signed in to the console.
type tour struct {
	*trial
	browser *http.Client
	values  map[string]string
	mailed  chan string // codes

	shown   []byte          // the console's latest page
	shownAt string          // and its path
	offered map[string]bool // the forms of all its pages so far
}

func (t *trial) newTour(ctx context.Context) (*tour, error) {
	jar, _ := cookiejar.New(nil) // it cannot fail
	r := &tour{
		trial: t, browser: &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		values:  map[string]string{"key": operatorKey, "db": t.dbURL, "dir": t.dir, "operator": rand.Text() + "@example.com"},
		offered: map[string]bool{},
	}
	var order, old, sale int64
	err := t.db.QueryRowContext(ctx, `SELECT order_id, (SELECT MIN(id) FROM sales), (SELECT MAX(id) FROM sales) FROM order_labels
		WHERE kind = 'reference' AND label = 'ref-50'`).Scan(&order, &old, &sale)
	if err == nil {
		start, end := oldSale(old)
		r.values["old_order"], r.values["old_sale"], r.values["sale"] = fmt.Sprint(order), fmt.Sprint(old), fmt.Sprint(sale)
		r.values["old_start"], r.values["old_end"] = start.Format(time.RFC3339), end.Format(time.RFC3339)
		_, err = r.time(ctx, 1, []stop{cli("operator add $operator --db $db").keeps(`(?P<link>/console/welcome/\S+)`), page("POST $link", "password=$key")})
	}
	return r, err
}

// time goes round some stops, and returns the times of each, shortest first.
func (r *tour) time(ctx context.Context, rounds int, stops []stop) ([][]time.Duration, error) {
	times := make([][]time.Duration, len(stops))
	for round := range rounds {
		var failures error
		r.values["new"] = strings.ToLower(rand.Text())
		for i, s := range stops {
			if s.once && round > 0 {
				continue
			}
			took, err := r.visit(ctx, s)
			if err != nil {
				failures = errors.Join(failures, fmt.Errorf("%s: %w", s, err)) // the rest may have more to say
			}
			times[i] = append(times[i], took)
			slices.Sort(times[i])
		}
		if failures != nil {
			return nil, failures
		}
	}
	return times, nil
}

func median(times []time.Duration) time.Duration { return times[len(times)/2] }

func (r *tour) value(name string) string {
	if name == "totp" {
		code, _ := totp.GenerateCode(strings.ReplaceAll(r.values["authenticator"], " ", ""), time.Now()) // a wrong one fails its stop
		return code
	}
	if name != "code" {
		return r.values[name]
	}
	select {
	case code := <-r.mailed:
		return code
	case <-time.After(10 * time.Second):
		return "never-mailed"
	}
}

func (r *tour) visit(ctx context.Context, s stop) (time.Duration, error) {
	verb, rest, _ := strings.Cut(os.Expand(s.request, r.value), " ")
	body, wanted := content{text: os.Expand(s.body, r.value)}, regexp.MustCompile(s.keep)
	defer r.noteForms()
	if s.form != "" {
		var err error
		if body, err = r.fill(ctx, s, rest, body.text, os.Expand(s.file, r.value)); err != nil {
			return 0, err
		}
		rest = r.shownAt
	}
	for began := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		var answer strings.Builder
		out, err := io.Writer(&answer), error(nil)
		if s.keep == "" {
			out = io.Discard
		}
		if verb == "doorbuster" {
			err = r.runCommand(ctx, strings.Fields(rest), out)
		} else {
			err = r.send(ctx, verb, rest, r.values[s.token], body, out)
		}
		took, match := time.Since(began), wanted.FindStringSubmatch(answer.String())
		for i := 1; i < len(match); i++ {
			r.values[wanted.SubexpNames()[i]] = match[i]
		}
		switch {
		case err != nil || match != nil:
			return took, err
		case !s.repeat || took > time.Minute:
			return 0, fmt.Errorf("the answer has no %s: %.500s", s.keep, &answer)
		}
	}
}

func (r *tour) runCommand(ctx context.Context, args []string, out io.Writer) error {
	var log strings.Builder
	cmd := command(ctx, r.program("doorbuster"), args...)
	cmd.Stdout, cmd.Stderr = out, &log
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w: %.500s", err, &log)
	}
	return nil
}

// content is the body of a request. Unless its kind is given, it is JSON for the API and a form for a page.
type content struct{ text, kind string }

// send writes the answer's Location or Refresh as a line, and then its body. It fails on a refusal, and on being sent to sign in.
func (r *tour) send(ctx context.Context, method, path, token string, content content, out io.Writer) error {
	body := content.text
	request, err := http.NewRequestWithContext(ctx, method, r.server.url+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", cmp.Or(content.kind, "application/x-www-form-urlencoded"))
	if strings.HasPrefix(path, "/api/") {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Idempotency-Key", rand.Text())
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if strings.HasSuffix(path, "?async") {
		request.URL.RawQuery = ""
		request.Header.Set("Prefer", "respond-async")
	}
	if now := time.Now(); strings.Contains(path, "/stripe/") {
		request.Header.Set("Stripe-Signature", fmt.Sprintf("t=%d,v1=%x", now.Unix(), stripe.ComputeSignature(now, []byte(body), stripeSecret)))
	}
	if now := time.Now(); strings.Contains(path, "/external/") {
		signer, _ := webhooks.NewWebhook(externalSecret) // it is well formed
		signature, _ := signer.Sign("survey", now, []byte(body))
		request.Header.Set("Webhook-Id", "survey")
		request.Header.Set("Webhook-Timestamp", fmt.Sprint(now.Unix()))
		request.Header.Set("Webhook-Signature", signature)
	}
	response, err := r.browser.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	next, _ := url.PathUnescape(response.Header.Get("Location"))
	if response.StatusCode >= http.StatusBadRequest || method == http.MethodGet && strings.Contains(next, "/sign-in") {
		answer, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s %.600s", response.Status, cmp.Or(next, strings.Join(strings.Fields(regexp.MustCompile(`(?s)^.*<main|<[^>]*>`).ReplaceAllString(string(answer), " ")), " ")))
	}
	if strings.HasPrefix(path, "/console") && strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		var shown bytes.Buffer
		defer func() { r.shown, r.shownAt = shown.Bytes(), path }()
		out = io.MultiWriter(out, &shown)
	}
	_, err = io.Copy(out, io.MultiReader(strings.NewReader(next+response.Header.Get("Refresh")+"\n"), response.Body))
	return err
}
