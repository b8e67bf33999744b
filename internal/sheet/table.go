// Package sheet reads catalog files as people save them, and writes exports. One
// reader turns a file into rows; a format says which headers hold which fields,
// and how rows make products.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"doorbuster/internal/shop"
)

// Limits on a file, which is held in memory.
const (
	MaxBytes = 256 << 20
	MaxRows  = 500_000

	maxHeaderRow   = 50
	maxHeaderBytes = 256 << 10
	maxRowBytes    = 2 << 20
)

var (
	errTooLarge = Problem{Message: fmt.Sprintf("the file is larger than %d MiB; split it between products", MaxBytes>>20)}
	errNoHeader = Problem{Message: fmt.Sprintf(
		`none of the file's first %d rows is a header; it needs "SKU", "Title" or "Handle", and another column such as "Price" or "Stock"`, maxHeaderRow)}
)

// A table is a file whose header has been found.
type table struct {
	format    *format
	separator rune
	headerRow int
	header    []string
	columns   map[field]int
	text      []byte // from the header on

	sheet       string // its name, if the file is a workbook
	otherSheets bool
}

// A row is one row of a table.
type row struct {
	table  *table
	number int // as a spreadsheet shows it: a cell of many lines is in one row
	cells  []string
	cutOff bool // the file ends in the middle of it
}

func readTable(file io.Reader) (*table, error) {
	limited := &io.LimitedReader{R: file, N: MaxBytes + 1}
	text, err := io.ReadAll(transform.NewReader(limited, encoding.BOMOverride(transform.Nop)))
	switch {
	case err != nil:
		return nil, err
	case limited.N == 0:
		return nil, errTooLarge
	case len(bytes.TrimSpace(text)) == 0:
		return nil, Problem{Message: "the file is empty"}
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return readWorkbook(text)
	case bytes.HasPrefix(text, []byte("\xd0\xcf\x11\xe0")):
		return nil, Problem{Message: `the file is an .xls workbook, or has a password; save it as .xlsx without one, or as "CSV UTF-8"`}
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, notUTF8(text)
	}
	return findHeader(withPlainNewlines(text))
}

func withPlainNewlines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text
}

func notUTF8(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			break
		}
	}
	return Problem{Message: fmt.Sprintf(`line %d is not UTF-8 text; save the file as "CSV UTF-8"`, number)}
}

// findHeader looks for the first line that, split at some separator, is a format's header.
func findHeader(text []byte) (*table, error) {
	for number := 1; number <= maxHeaderRow && len(text) > 0; number++ {
		for _, separator := range ",;\t|" {
			header, err := newReader(bytes.NewReader(text[:min(len(text), maxHeaderBytes)]), separator).Read()
			if err != nil || text[0] == '\n' {
				continue
			}
			format, err := formatOf(header)
			if err != nil {
				return nil, err
			}
			if format != nil {
				t := &table{format: format, separator: separator, headerRow: number, header: header, text: text}
				return t, t.mapColumns()
			}
		}
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return nil, errNoHeader
}

func (t *table) mapColumns() error {
	t.columns = map[field]int{}
	for i, name := range t.header {
		f, known := t.format.fieldOf(name)
		if !known {
			continue
		}
		if other, taken := t.columns[f]; taken {
			return Problem{Row: t.headerRow, Column: name, Message: fmt.Sprintf("columns %d and %d hold the same thing; remove one", other+1, i+1)}
		}
		t.columns[f] = i
	}
	return nil
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return reader
}

// eachRow visits the rows that are neither blank nor a header. Their cells last until the next.
func (t *table) eachRow(visit func(row)) error {
	// Each cell costs tens of bytes, so a row of nothing but separators has to be stopped while it is read.
	source := &io.LimitedReader{R: bytes.NewReader(t.text)}
	reader := newReader(source, t.separator)
	number, line, width := t.headerRow-1, 0, 0
	for count := 0; ; {
		source.N = maxRowBytes
		cells, err := reader.Read()
		if source.N == 0 {
			return Problem{Row: number + 1, Message: fmt.Sprintf(`the row is longer than %d MiB, or a quote (") in it is not closed`, maxRowBytes>>20)}
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			// Where the next row starts is now a guess, so the rest cannot be trusted.
			return Problem{
				Row:     number + bad.StartLine - line,
				Message: `a quote (") is not closed, or is out of place; put the whole cell in quotes and double those inside it`,
			}
		}
		first, _ := reader.FieldPos(0)
		last, _ := reader.FieldPos(len(cells) - 1)
		number += first - line // the reader passes over empty lines
		line = last + strings.Count(cells[len(cells)-1], "\n")

		atEnd := reader.InputOffset() == int64(len(t.text)) && !bytes.HasSuffix(t.text, []byte("\n"))
		cutOff := atEnd && width == len(t.header) && len(cells) < width
		width = len(cells)
		if slices.Equal(cells, t.header) || !slices.ContainsFunc(cells, func(cell string) bool { return trim(cell) != "" }) {
			continue
		}
		if count++; count > MaxRows {
			return Problem{Message: fmt.Sprintf("the file has more than %d rows; split it between products", MaxRows)}
		}
		visit(row{table: t, number: number, cells: cells, cutOff: cutOff})
	}
}

func (t *table) has(f field) bool {
	_, present := t.columns[f]
	return present
}

// column is the file's own name for a field, or "" if it has none.
func (t *table) column(f field) string {
	if at, present := t.columns[f]; present {
		return trim(t.header[at])
	}
	return ""
}

// misshapen says why the row's cells may not be under their headers.
func (r row) misshapen() error {
	switch have, want := len(r.cells), len(r.table.header); {
	case have > want && r.table.sheet == "":
		return fmt.Errorf("the row has %d cells and the header %d; put quotes round a cell that holds %q", have, want, r.table.separator)
	case r.cutOff:
		return fmt.Errorf("the file ends after %d of this row's %d cells; it may have been cut short", have, want)
	}
	return nil
}

// cell is a field's cell as it stands. It is "" if that is blank or the file has no such column.
func (r row) cell(f field) string {
	at, present := r.table.columns[f]
	if !present || at >= len(r.cells) {
		return ""
	}
	return trim(r.cells[at])
}

// guarded reports whether an apostrophe keeps a spreadsheet from reading a cell as a formula or a number.
func (r row) guarded(f field) bool { return guarded(f, r.cell(f)) }

func guarded(f field, cell string) bool {
	return strings.HasPrefix(cell, "'") && (isFormula(cell) || (f == skuField || f == parentField) && startsWithDigit(cell))
}

// text is a field's cell, without what was added to it for a spreadsheet's sake.
func (r row) text(f field) string {
	switch cell := r.cell(f); {
	case guarded(f, cell):
		return cell[1:]
	case len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`):
		return cell[2 : len(cell)-1]
	default:
		return cell
	}
}

func (r row) handle() shop.Handle { return shop.Handle(r.text(handleField)) }

// trim removes spaces, and the invisible marks that come with pasted text.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
}
