package sheet

import (
	"archive/zip"
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workbook has a cover sheet, then the rows. Formats are number formats, by cell.
func workbook(t testing.TB, formats map[string]string, rows ...[]any) string {
	book := excelize.NewFile()
	_, err := book.NewSheet("Stock")
	must(t, err)
	for i, cells := range rows {
		first, _ := excelize.CoordinatesToCellName(1, i+1)
		must(t, book.SetSheetRow("Stock", first, &cells))
	}
	for cell, format := range formats {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		must(t, err)
		must(t, book.SetCellStyle("Stock", cell, cell, style))
	}
	content, err := book.WriteToBuffer()
	must(t, err)
	return content.String()
}

func TestAWorkbookReadsAsWhatWasTypedIntoIt(t *testing.T) {
	file := workbook(t, map[string]string{"A4": "00000", "C4": "0", "D4": "#,##0", "C5": `"$"#,##0.00`},
		[]any{"Autumn drop"}, nil, []any{"sku", "title", "price", "stock"},
		[]any{123, "Tee", 19.99, 1200},
		[]any{8901234567890, "Mug", 1000.3000000000001, nil, "a remark"}, []any{"1234567890123450", "Bag", 1})
	want := drafts(t, "sku,title,price,stock\n00123,Tee,19.99,1200\n8901234567890,Mug,1000.30,\n1234567890123450,Bag,1,\n")
	if got := drafts(t, file); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestWhatASpreadsheetSpoiltIsARowError(t *testing.T) {
	file := workbook(t, map[string]string{"C2": "d-mmm"},
		[]any{"sku", "title", "price"}, []any{"A", "A date", 46154}, nil, []any{1.23456789012346e17, "A long SKU", 1})
	catalog, err := Read(strings.NewReader(file), Options{Currency: "USD"})
	must(t, err)
	if p := catalog.Problems; len(p) != 2 || p[0].Row != 2 || p[0].Column != "price" || p[1].Row != 4 || p[1].Column != "sku" {
		t.Errorf("got %v", p)
	}
}

type unreadFile struct{ t *testing.T }

func (f unreadFile) Read([]byte) (int, error) {
	f.t.Fatal("the file was read")
	return 0, nil
}

func TestOversizedInputIsRefusedBeforeItIsHeld(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/styles.xml", Method: zip.Deflate, UncompressedSize64: MaxBytes + 1})
	must(t, err)
	must(t, archive.Close())

	for file, want := range map[string]string{
		packed.String(): "unpacked (it is larger)",
		"sku,stock\n" + strings.Repeat(",", maxRowBytes+8192): "row 2: the row is longer",
	} {
		if _, err := Read(strings.NewReader(file), Options{Currency: "USD"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Read(unreadFile{t}, Options{Currency: "USD", Size: MaxBytes + 1}); err == nil {
		t.Error("a file past the limit was accepted")
	}
}
