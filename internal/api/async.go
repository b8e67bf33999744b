package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"

	"doorbuster/internal/app"
	"doorbuster/internal/auth"
	"doorbuster/internal/shop"
	"doorbuster/internal/web"
)

const (
	respondAsync = "respond-async"
	requestsPath = "/requests/"
)

// accepted is the 202 of a request that has no outcome yet. It travels as an
// error, which is how huma lets a route answer with a body of another type.
type accepted struct {
	Request  app.RequestID `json:"request"`
	Location string        `json:"location"`
}

func (*accepted) Error() string { return "accepted" }

// GetStatus implements [huma.StatusError].
func (*accepted) GetStatus() int { return http.StatusAccepted }

func accept(w http.ResponseWriter, id app.RequestID) error {
	location := Prefix + requestsPath + string(id)
	w.Header().Set("Location", location)
	return &accepted{Request: id, Location: location}
}

// handleAsync registers a route whose caller may choose not to wait.
func handleAsync[In, Out any](
	s *server, e endpoint,
	now func(context.Context, *app.Request, *In) (Out, error), later func(context.Context, *app.Request, *In) (app.RequestID, error),
) {
	handleRaw(s, e, func(x *exchange, in *body[In]) (*reply[Out], error) {
		if !prefersAsync(x.request.Header) {
			out, err := now(x.Context, &x.Request, &in.Body)
			return &reply[Out]{Body: out}, err
		}
		id, err := later(x.Context, &x.Request, &in.Body)
		if err != nil {
			return nil, err
		}
		x.response.Header().Set("Preference-Applied", respondAsync)
		return nil, accept(x.response, id)
	})

	op := s.documented(e)
	op.Parameters = append(op.Parameters, &huma.Param{
		Name: "Prefer", In: "header", Schema: &huma.Schema{Type: huma.TypeString}, Description: respondAsync + " answers 202 at once.",
	})
	op.Responses["202"] = s.acceptedResponse()
}

func (s *server) acceptedResponse() *huma.Response {
	return &huma.Response{
		Description: "Queued, which is not yet a yes. The outcome will be at Location.", Content: jsonContent(schemaOf[accepted](s.schemas())),
		Headers: map[string]*huma.Param{"Location": {Schema: &huma.Schema{Type: huma.TypeString}}},
	}
}

// prefersAsync reads Prefer, which RFC 7240 makes a list of preferences with parameters.
func prefersAsync(header http.Header) bool {
	for _, line := range header["Prefer"] {
		for preference := range strings.SplitSeq(line, ",") {
			if name, _, _ := strings.Cut(preference, ";"); strings.EqualFold(strings.TrimSpace(name), respondAsync) {
				return true
			}
		}
	}
	return false
}

type requestPath struct {
	RequestID app.RequestID `path:"request"`
}

func (s *server) asyncRoutes() {
	outcome := endpoint{
		route: "GET " + requestsPath + "{request}", id: "get-outcome", tag: "Orders", role: web.CheckoutRole, who: shoppersOr(auth.Sell),
		summary: "Get the outcome of an asynchronous request",
		detail: "202 until there is one, then 200 with the order, the stock or the problem that a caller who waited would have got. " +
			"It is kept for an hour, for that caller only. If none appears within 30 seconds, send the request again under the same Idempotency-Key.",
	}
	handleRaw(s, outcome, func(x *exchange, in *requestPath) (*reply[any], error) {
		x.response.Header().Set("Cache-Control", "no-store")
		answer, err := s.app.Selling.Answer(x.Context, &x.Request, in.RequestID)
		switch {
		case err != nil:
			return nil, err
		case answer == nil:
			x.response.Header().Set("Retry-After", "1")
			return nil, accept(x.response, in.RequestID)
		case answer.Refusal != nil:
			return &reply[any]{Body: *problemOf(answer.Refusal)}, nil
		}
		x.Replayed = answer.Replayed
		return &reply[any]{Body: jsontext.Value(answer.Result)}, nil
	})
	responses, schemas := s.documented(outcome).Responses, s.schemas()
	responses["200"].Content = jsonContent(&huma.Schema{OneOf: []*huma.Schema{schemaOf[shop.Order](schemas), schemaOf[shop.Inventory](schemas), schemaOf[Problem](schemas)}})
	responses["202"] = s.acceptedResponse()
}
