package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"doorbuster/internal/app"
	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
	"doorbuster/internal/web"
)

const (
	bearer         = "bearer"
	keyHeader      = "Idempotency-Key"
	replayedHeader = "Idempotent-Replayed"

	smallBody = 256 << 10
	largeBody = 1 << 20
)

// An endpoint describes a route.
type endpoint struct {
	route   string // such as "POST /orders"
	id      string // the operation's, in the OpenAPI document
	tag     string
	summary string
	detail  string
	role    web.Role // of the nodes that serve it
	who     audience
	status  int   // 200 unless given
	maxBody int64 // smallBody unless given

	// refunds says that the route can give money back, so a key's calls are logged although they need no admin.
	refunds bool

	// hot skips checking the body against its schema, which would decode it a
	// second time. It is for bodies in which every required field has an
	// invalid zero value, so that the command's own validation notices its absence.
	hot bool
}

// maxValues bounds the values in a body. The check against the schema makes an
// error of each wrong one, which can take a thousand times the body's own size.
func (e endpoint) maxValues() int {
	if e.who.scope != "" && !e.who.shoppers {
		return 50_000 // a sale of the most items has 30,000
	}
	return 2000 // an order of the most lines has under 800
}

// body is the input of a route that takes only a body.
type body[T any] struct{ Body T }

// Paging is the input that lists have in common. huma ignores an embedded type that is not exported.
type Paging struct {
	Limit int    `query:"limit" minimum:"1" maximum:"250" default:"50"`
	After string `query:"after" maxLength:"1000" doc:"The next of the page before."`
}

// IDPath is the input of routes about one order, or one of anything else that has an id.
type IDPath struct {
	ID string `path:"id"`
}

// id is zero, which nothing has, if the path holds something else.
func (p IDPath) id() shop.ID { return shop.IDOf(p.ID) }

// checkID spares a caller who sent something else from being told that there is no order 0.
func (p IDPath) checkID() error {
	if _, err := shop.ParseID(p.ID); err != nil {
		return shop.Refuse(shop.CodeNotFound, "nothing has the id %.40q: an id is a string of digits", p.ID)
	}
	return nil
}

type reply[T any] struct{ Body T }

// An exchange is a request on its way to its handler, as that handler's context.
type exchange struct {
	context.Context
	app.Request
	response http.ResponseWriter
	request  *http.Request
}

// gated gives huma the exchange as a request's context. [huma.WithContext] would copy the whole request for that.
type gated struct {
	humaContext
	exchange exchange
}

type humaContext = huma.Context

func (g *gated) Context() context.Context { return &g.exchange }

func (g *gated) Unwrap() huma.Context { return g.humaContext }

// handle registers a route whose answer is JSON.
func handle[In, Out any](s *server, e endpoint, use func(context.Context, *app.Request, *In) (Out, error)) {
	handleRaw(s, e, func(x *exchange, in *In) (*reply[Out], error) {
		out, err := use(x.Context, &x.Request, in)
		return &reply[Out]{Body: out}, err
	})
}

// handleRaw registers a route whose output says its own headers and body.
func handleRaw[In, Out any](s *server, e endpoint, use func(*exchange, *In) (*Out, error)) {
	huma.Register(strictJSON{s.huma, e.maxValues()}, s.operation(e), func(ctx context.Context, in *In) (*Out, error) {
		x := ctx.(*exchange)
		if path, ok := any(in).(interface{ checkID() error }); ok {
			if err := path.checkID(); err != nil {
				return nil, s.problem(x.response, x.request, err)
			}
		}
		var change *app.Change
		var line string
		if e.logged(x.Caller) {
			line = e.logLine(x, in)
			x.Context, change = s.app.Staff.BeginChange(x.Context, x.Caller, line)
		}
		out, err := use(x, in)
		if err != nil {
			if queued, ok := errors.AsType[*accepted](err); ok {
				return nil, queued
			}
			return nil, s.problem(x.response, x.request, err)
		}
		if x.Replayed {
			x.response.Header().Set(replayedHeader, "true")
		} else if change != nil {
			change.Finish(line)
		}
		return out, nil
	})
}

func (s *server) operation(e endpoint) huma.Operation {
	method, path, _ := strings.Cut(e.route, " ")
	op := huma.Operation{
		Method: method, Path: Prefix + path, OperationID: e.id, Tags: []string{e.tag}, Summary: e.summary, Description: e.detail,
		DefaultStatus:    cmp.Or(e.status, http.StatusOK),
		MaxBodyBytes:     cmp.Or(e.maxBody, smallBody),
		SkipValidateBody: e.hot,
		Middlewares:      huma.Middlewares{s.gate(e)},
	}
	e.who.document(&op)
	if method == http.MethodPost {
		op.Parameters = []*huma.Param{{
			Name: keyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString, MaxLength: new(shop.MaxKeyBytes)},
			Description: "Makes the request safe to repeat for 72 hours: a repeat gets the first result, with " + replayedHeader + ": true.",
		}}
	}
	return op
}

// gate decides, before the body is read, whether this node serves a route and whether the caller may use it.
func (s *server) gate(e endpoint) func(huma.Context, func(huma.Context)) {
	if e.role == "" {
		panic("api: " + e.route + " names no role")
	}
	who, elsewhere := e.who, s.roles.Require(e.role)
	return func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		if elsewhere != nil {
			s.refuse(w, r, elsewhere)
			return
		}
		caller, err := s.authenticate(r)
		if err == nil || who.forgives(r, err) {
			err = who.admit(caller)
		}
		if err == nil && !s.app.Profile().Public {
			err = who.admitIfPrivate(caller)
		}
		if err == nil && who.scope != "" && caller.Scope != "" {
			err = checkQuery(ctx.Operation(), r.URL.RawQuery)
		}
		if err != nil {
			s.refuse(w, r, err)
			return
		}
		next(&gated{ctx, exchange{Context: r.Context(), Request: app.Request{Caller: caller, Key: r.Header.Get(keyHeader)}, response: w, request: r}})
	}
}

func (s *server) authenticate(r *http.Request) (auth.Caller, error) {
	if r.Header.Get("Authorization") == "" {
		return auth.Caller{}, nil
	}
	secret, ok := bearerSecret(r)
	if !ok {
		return auth.Caller{}, shop.Refuse(shop.CodeUnauthorized, "the Authorization header must be Bearer, a space, and the key or token")
	}
	return s.app.Identity.Authenticate(r.Context(), secret)
}

func bearerSecret(r *http.Request) (secret string, ok bool) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.TrimSpace(secret), strings.EqualFold(scheme, bearer)
}
