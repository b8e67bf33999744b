package sheet

import "fmt"

// A Problem is something wrong with a file, and where it is.
type Problem struct {
	Row     int    `json:"row,omitzero"`    // as a spreadsheet numbers it; 0 for the file as a whole
	Column  string `json:"column,omitzero"` // as the file names it
	Message string `json:"message"`
}

func (p Problem) Error() string {
	switch {
	case p.Row == 0:
		return p.Message
	case p.Column == "":
		return fmt.Sprintf("row %d: %s", p.Row, p.Message)
	}
	return fmt.Sprintf("row %d, column %q: %s", p.Row, p.Column, p.Message)
}
