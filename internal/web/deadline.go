package web

import (
	"net/http"
	"time"
)

// AllowSlowAnswer gives an answer longer than the server's usual limit.
func AllowSlowAnswer(w http.ResponseWriter, limit time.Duration) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(limit)) // fails only on a closed connection
}
