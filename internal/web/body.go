package web

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/a-h/templ"
)

// HTML is the content type of a page.
const HTML = "text/html; charset=utf-8"

var (
	gzipped    = []string{"gzip"}
	noStore    = []string{"no-store"}
	htmlType   = []string{HTML}
	byEncoding = []string{"Accept-Encoding"}

	// A compressor's tables take about a megabyte, which is too much to allocate for each page.
	compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}
)

// A Body is a response that is ready to send, any number of times.
type Body struct {
	contentType []string
	plain       encoding
	packed      func() encoding
}

type encoding struct {
	content []byte
	length  []string
}

func encodingOf(content []byte) encoding {
	return encoding{content, []string{strconv.Itoa(len(content))}}
}

// NewBody prepares content. It is compressed once, when first asked for that way.
func NewBody(contentType string, content []byte) *Body {
	return &Body{contentType: []string{contentType}, plain: encodingOf(content), packed: sync.OnceValue(func() encoding {
		var packed bytes.Buffer
		compressor := compressors.Get().(*gzip.Writer)
		defer compressors.Put(compressor)
		compressor.Reset(&packed)
		_, _ = compressor.Write(content) // a buffer takes everything
		_ = compressor.Close()
		return encodingOf(packed.Bytes())
	})}
}

// Size is the length before compression.
func (b *Body) Size() int { return len(b.plain.content) }

// Send writes the body, compressed if the browser takes that. A caller who
// sets Vary must include Accept-Encoding.
func (b *Body) Send(w http.ResponseWriter, r *http.Request, status int) {
	header, chosen := w.Header(), b.plain
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header["Content-Encoding"], chosen = gzipped, b.packed()
	}
	if header["Vary"] == nil {
		header["Vary"] = byEncoding
	}
	header["Content-Type"], header["Content-Length"] = b.contentType, chosen.length
	w.WriteHeader(status)
	_, _ = w.Write(chosen.content) // fails only if the reader has gone
}

// Render sends a page that is for one person. It is never stored, and never
// compressed: its length would give away secrets that stand beside typed text.
func Render(w http.ResponseWriter, r *http.Request, status int, page templ.Component) {
	header, html := w.Header(), templ.GetBuffer()
	defer templ.ReleaseBuffer(html)
	header["Cache-Control"] = noStore
	if err := page.Render(r.Context(), html); err != nil {
		http.Error(w, "the page could not be made", http.StatusInternalServerError)
		return
	}
	header["Content-Type"], header["Content-Length"] = htmlType, []string{strconv.Itoa(html.Len())}
	w.WriteHeader(status)
	_, _ = w.Write(html.Bytes()) // fails only if the reader has gone
}
