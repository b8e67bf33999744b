package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const maxSheets = 20

// readWorkbook returns the first visible sheet that has a header, as the table that its CSV would make.
func readWorkbook(content []byte) (t *table, err error) {
	defer func() {
		// excelize trusts the indexes in a file, so a damaged one can make it panic.
		if recover() != nil {
			t, err = nil, unreadable(errors.New("it is damaged"))
		}
	}()
	if err := checkUnpackedSize(content); err != nil {
		return nil, unreadable(err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: MaxBytes})
	if err != nil {
		return nil, unreadable(err)
	}
	defer book.Close()

	sheets, room := book.GetSheetList(), MaxBytes
	for _, name := range sheets[:min(len(sheets), maxSheets)] {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		text, err := sheetText(book, name, room)
		if err != nil {
			return nil, err
		}
		room -= len(text)
		if t, err = findHeader(text); errors.Is(err, errNoHeader) {
			continue
		} else if err != nil {
			return nil, err
		}
		t.sheet, t.otherSheets = name, len(sheets) > 1
		return t, nil
	}
	if len(sheets) == 0 {
		return nil, unreadable(errors.New("it has no sheets"))
	}
	return nil, errNoHeader
}

// checkUnpackedSize adds up the parts before any is unpacked; excelize holds each until the sum is too large.
// A part that is longer than it says fails as it is read.
func checkUnpackedSize(content []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	room := uint64(MaxBytes)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return errors.New("it is larger")
		}
		room -= part.UncompressedSize64
	}
	return nil
}

func unreadable(cause error) error {
	return Problem{Message: fmt.Sprintf(
		`the file is not an .xlsx workbook of up to %d MiB unpacked (%.200v); save or unpack it as "CSV UTF-8"`, MaxBytes>>20, cause)}
}

// sheetText goes through a sheet twice at once, for each cell's value and for how it is shown.
func sheetText(book *excelize.File, name string, room int) ([]byte, error) {
	values, err := book.Rows(name)
	if err != nil {
		return nil, unreadable(err)
	}
	defer values.Close()
	displays, err := book.Rows(name)
	if err != nil {
		return nil, unreadable(err)
	}
	defer displays.Close()

	var text bytes.Buffer
	out := csv.NewWriter(&text)
	numbersIn := map[int]bool{} // by column, since asking is slow
	for number := 1; values.Next() && displays.Next(); number++ {
		cells, err := values.Columns(excelize.Options{RawCellValue: true})
		shown, errShown := displays.Columns()
		if err := cmp.Or(err, errShown); err != nil {
			return nil, unreadable(err)
		}
		size := text.Len() + len(cells)
		for i, cell := range cells {
			if i < len(shown) {
				cells[i] = cellText(cell, shown[i])
			}
			if len(cell) > 15 && zeroFilled.MatchString(cell) {
				if _, asked := numbersIn[i]; !asked {
					numbersIn[i] = isNumber(book, name, i+1, number)
				}
				if numbersIn[i] {
					cells[i] = cellText(cell, "")
				}
			}
			size += len(cell)
		}
		// One long text can be shared by any number of cells, so the unpacked size is no bound on this.
		if size > room {
			return nil, errTooLarge
		}
		_ = out.Write(cells) // a buffer takes everything
	}
	if err := values.Error(); err != nil {
		return nil, unreadable(err)
	}
	out.Flush()
	return withPlainNewlines(text.Bytes()), nil
}

// zeroFilled matches what a spreadsheet leaves of a number of more than 15 digits, unless the cell is text.
var zeroFilled = regexp.MustCompile(`^[1-9]\d{14}0+$`)

func isNumber(book *excelize.File, sheet string, column, row int) bool {
	cell, _ := excelize.CoordinatesToCellName(column, row) // the cell has just been read
	kind, _ := book.GetCellType(sheet, cell)
	return kind == excelize.CellTypeUnset || kind == excelize.CellTypeNumber
}

// cellText prefers a number's value, because its display may be rounded. The display wins
// where it says something else: a SKU padded with zeros, or what the spreadsheet took for a date.
func cellText(value, shown string) string {
	number, err := strconv.ParseFloat(value, 64)
	if value == shown || err != nil {
		return value
	}
	if math.Abs(number) >= 1e15 {
		return strconv.FormatFloat(number, 'E', -1, 64) // its last digits are lost, which this form shows
	}
	seen, _ := strconv.ParseFloat(strings.Join(strings.FieldsFunc(shown, func(r rune) bool { return notDigit(r) && r != '.' }), ""), 64)
	padded := len(shown) > 1 && shown[0] == '0' && !strings.ContainsFunc(shown, notDigit)
	if padded || !strings.Contains(shown, "E+") && math.Abs(seen-math.Abs(number)) > 1 {
		return shown
	}
	// A spreadsheet keeps 15 digits: 19.99 may be stored as 19.989999999999998.
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return strconv.FormatFloat(number, 'f', -1, 64)
}
