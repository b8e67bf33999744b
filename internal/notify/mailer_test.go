package notify

import (
	"bytes"
	"log/slog"
	"net/mail"
	"testing"

	gomail "github.com/wneessen/go-mail"

	"doorbuster/internal/guard"
)

// No connection is made: NewMailer only reads its URL.
func TestMailIsEncryptedBeyondLoopbackUnlessSwitchedOff(t *testing.T) {
	for server, want := range map[string]string{
		"smtp://mail.example.com":                    "587 TLSMandatory",
		"smtp://ann:secret@192.0.2.1:2525":           "2525 TLSMandatory",
		"smtp://mail.example.com?tls=off":            "25 NoTLS",
		"smtp://[::1]:1025":                          "1025 NoTLS",
		"smtp://ann:secret@mail.example.com?tls=off": "refused",
		"smtp://mail.example.com?tls=maybe":          "refused",
		"smtp://mail.example.com:99999":              "refused",
	} {
		got := "refused"
		if m, err := NewMailer(server, "shop@example.com", guard.NewBreakers(slog.New(slog.DiscardHandler))); err == nil {
			client, _ := gomail.NewClient(m.host, m.options...)
			got = m.port + " " + client.TLSPolicy()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", server, got, want)
		}
	}
}

func TestTextCannotAddAHeader(t *testing.T) {
	m, err := NewMailer("smtp://localhost", "shop@example.com", guard.NewBreakers(slog.New(slog.DiscardHandler)))
	if err != nil {
		t.Fatal(err)
	}
	const extra = "\r\nBcc: eve@example.com"
	if _, err := m.compose(Mail{To: "ann@example.com" + extra}); err == nil {
		t.Error("a recipient with a line break was taken")
	}
	message, err := m.compose(Mail{ID: "one", To: "ann@example.com", Subject: "Hello" + extra, Text: extra})
	if err != nil {
		t.Fatal(err)
	}
	var wire bytes.Buffer
	if _, err := message.WriteTo(&wire); err != nil {
		t.Fatal(err)
	}
	sent, err := mail.ReadMessage(&wire)
	if err != nil || sent.Header.Get("Bcc") != "" || sent.Header.Get("Message-ID") != "<one@example.com>" {
		t.Errorf("got %v, %v", sent, err)
	}
}
