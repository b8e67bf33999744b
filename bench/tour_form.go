package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// form is a stop that opens a page of the console, and is timed as it sends the form with a name. typed replaces what the
// page has filled in, and its subject picks among forms. Without a path, the form is on the answer to the stop before.
func form(path, name string, typed ...string) stop {
	s := page("POST /console"+path, typed...)
	s.form, s.onAnswer = name, path == ""
	return s
}

// uploading gives a form's field a file.
func (s stop) uploading(field, content string) stop { s.fileField, s.file = field, content; return s }

// A shownForm is a form as a browser would send it untouched.
type shownForm struct {
	name   string
	values url.Values
}

func attribute(node *html.Node, name string) (value string, has bool) {
	if at := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name }); at >= 0 {
		return node.Attr[at].Val, true
	}
	return "", false
}

func formsIn(page []byte) (forms []shownForm) {
	root, _ := html.Parse(bytes.NewReader(page)) // it fails only if the reader does
	for node := range root.Descendants() {
		if name, named := attribute(node, "name"); named && node.Data == "form" {
			forms = append(forms, shownForm{name, valuesOf(node)})
		}
	}
	return forms
}

func valuesOf(form *html.Node) url.Values {
	values := url.Values{}
	for field := range form.Descendants() {
		name, named := attribute(field, "name")
		kind, _ := attribute(field, "type")
		value, hasValue := attribute(field, "value")
		_, checked := attribute(field, "checked")
		_, disabled := attribute(field, "disabled")
		switch {
		case !named, disabled, field.Data == "button", kind == "file":
		case kind == "checkbox" && checked && !hasValue:
			values.Add(name, "on")
		case (kind == "checkbox" || kind == "radio") && !checked:
		case field.Data == "select":
			values.Add(name, chosenIn(field))
		case field.Data == "textarea" && field.FirstChild != nil:
			values.Add(name, field.FirstChild.Data)
		default:
			values.Add(name, value)
		}
	}
	return values
}

func chosenIn(list *html.Node) (chosen string) {
	first := true
	for option := range list.Descendants() {
		if _, selected := attribute(option, "selected"); option.Data == "option" && (first || selected) {
			chosen, _ = attribute(option, "value")
			first = false
		}
	}
	return chosen
}

// fill returns what a stop's form sends.
func (r *tour) fill(ctx context.Context, s stop, path, typed, file string) (content, error) {
	if !s.onAnswer {
		if err := r.send(ctx, http.MethodGet, path, "", content{}, io.Discard); err != nil {
			return content{}, err
		}
	}
	changes, err := url.ParseQuery(typed)
	at := slices.IndexFunc(formsIn(r.shown), func(f shownForm) bool {
		return f.name == s.form && cmp.Or(changes.Get("subject"), f.values.Get("subject")) == f.values.Get("subject")
	})
	if err != nil || at < 0 {
		return content{}, cmp.Or(err, errors.New("the page has no such form"))
	}
	values := formsIn(r.shown)[at].values
	if maps.Copy(values, changes); s.fileField == "" {
		return content{text: values.Encode()}, nil
	}
	var body strings.Builder
	parts := multipart.NewWriter(&body) // which cannot fail, on a Builder
	for name := range values {
		_ = parts.WriteField(name, values.Get(name))
	}
	upload, _ := parts.CreateFormFile(s.fileField, "survey.csv")
	_, _ = io.WriteString(upload, file)
	_ = parts.Close()
	return content{text: body.String(), kind: parts.FormDataContentType()}, nil
}

// noteForms adds the forms of the latest page to those that the console has offered.
func (r *tour) noteForms() {
	for _, f := range formsIn(r.shown) {
		r.offered[f.name] = true
	}
}

// checkForms fails if the console has offered a form that no stop sends.
func (r *tour) checkForms() error {
	for _, s := range allStops() {
		delete(r.offered, s.form)
	}
	for _, name := range unsentForms() {
		delete(r.offered, name)
	}
	if len(r.offered) > 0 {
		return fmt.Errorf("no stop sends the forms %s", strings.Join(slices.Sorted(maps.Keys(r.offered)), ", "))
	}
	return nil
}
