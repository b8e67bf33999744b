package web

import (
	"io"
	"net/http"
	"time"
)

// stallLimit is how long a reader may take nothing before a download ends.
const stallLimit = time.Minute

// SendCSV streams a file of any length. An error from before its first byte is
// returned, for the caller to answer. A later one is given to broken and cuts the
// connection, so that half a file never looks like a whole one.
func SendCSV(w http.ResponseWriter, name string, write func(io.Writer) error, broken func(error)) error {
	out := &csvDownload{w: w, control: http.NewResponseController(w), name: name}
	_ = out.control.SetWriteDeadline(time.Time{}) // these fail only on a closed connection
	err := write(out)
	if err != nil && out.begun {
		broken(err)
		panic(http.ErrAbortHandler)
	}
	_ = out.control.SetWriteDeadline(time.Now().Add(stallLimit))
	return err
}

type csvDownload struct {
	w       http.ResponseWriter
	control *http.ResponseController
	name    string
	begun   bool
}

func (d *csvDownload) Write(content []byte) (int, error) {
	if header := d.w.Header(); !d.begun {
		d.begun = true
		header.Set("Content-Type", "text/csv; charset=utf-8")
		header.Set("Content-Disposition", `attachment; filename="`+d.name+`.csv"`)
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
	}
	_ = d.control.SetWriteDeadline(time.Now().Add(stallLimit))
	defer func() { _ = d.control.SetWriteDeadline(time.Time{}) }()
	return d.w.Write(content)
}
