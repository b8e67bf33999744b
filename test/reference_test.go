package test

import (
	"regexp"
	"strings"
	"testing"
)

func TestReferenceDescribesTheRoutesAndNeedsNoOtherHost(t *testing.T) {
	t.Parallel()
	s := sqliteShop(t)
	fetch := func(path string) reply { return s.send(request{method: "GET", path: path}).want(t, isOK) }

	source := fetch("/openapi.json")
	document := decode[struct {
		Paths map[string]map[string]struct {
			Summary string `json:"summary"`
		} `json:"paths"`
		Components struct {
			Schemas object `json:"schemas"`
		} `json:"components"`
	}](t, source)
	for _, route := range []string{
		"post /products", "get /products", "get /products/{handle}", "patch /products/{handle}", "patch /variants/{sku}",
		"get /inventory/{sku}", "post /inventory/adjust", "post /inventory/deduct", "post /orders", "get /orders", "get /orders/{id}",
		"post /orders/{id}/pay", "post /orders/{id}/fulfill", "post /orders/{id}/cancel", "post /orders/{id}/extend",
	} {
		if method, path, _ := strings.Cut(route, " "); document.Paths["/api/v1"+path][method].Summary == "" {
			t.Errorf("the document does not describe %s", route)
		}
	}
	for _, match := range regexp.MustCompile(`"#/components/schemas/([^"]+)"`).FindAllSubmatch(source.body, -1) {
		if document.Components.Schemas[string(match[1])] == nil {
			t.Errorf("the document refers to %s, which it lacks", match[0])
		}
	}

	assets := regexp.MustCompile(`(?:src|href)="([^"]+\.(?:js|css))"`).FindAllSubmatch(fetch("/docs").body, -1)
	if len(assets) == 0 {
		t.Error("the viewer loads no script")
	}
	for _, asset := range assets {
		if path := string(asset[1]); !strings.HasPrefix(path, "/docs/") || len(fetch(path).body) == 0 {
			t.Errorf("the viewer needs %s, which the node does not have", path)
		}
	}
}
