package test

import (
	"io"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"doorbuster/internal/servers/testdb"
)

// codeMails is a mail server that passes on the text of each mail, after its recipient.
type codeMails chan string

func (codeMails) Mail(string, *smtp.MailOptions) error { return nil }
func (codeMails) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (codeMails) Reset()                               {}
func (codeMails) Logout() error                        { return nil }

func (m codeMails) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	m <- message.Header.Get("To") + "\n" + string(text)
	return err
}

func listenForCodes(t *testing.T) (mails codeMails, url string) {
	mails = make(codeMails, 100)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return mails, nil }))
	go server.Serve(listener) //nolint:errcheck // it ends with Close
	t.Cleanup(func() { server.Close() })
	return mails, "smtp://" + listener.Addr().String()
}

func TestMailedCodesVerifyAnAddressAndResetAPassword(t *testing.T) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, dbURL string) {
		mails, smtpURL := listenForCodes(t)
		s, node := newShop(t, dbURL), serve(dbURL, "--smtp", smtpURL, "--public-url", "https://shop.example.com")
		if s.onMySQL() {
			s.start(node, node)
		} else {
			s.start(node)
		}
		const email = "ann@example.com"
		nextCode := func(path string) string {
			t.Helper()
			text := await(t, "a mail arrives", mails)
			link := regexp.MustCompile(`https://shop\.example\.com` + path + `#code=(\S+)`).FindStringSubmatch(text)
			if link == nil || !strings.Contains(text, email) {
				t.Fatalf("want a link to %s for %s, got %s", path, email, text)
			}
			s.send(request{method: "GET", path: path}).want(t, isOK)
			s.wantNotStored(t, link[1][len(link[1])-20:])
			return link[1]
		}
		verify := func(code string) request { return post("/account/verification/confirm", object{"code": code}).as("") }
		askReset := func(email string) request { return post("/account/reset", object{"email": email}).as("") }
		reset := func(code string) request {
			return post("/account/reset/confirm", object{"code": code, "password": "a new phrase"}).as("")
		}

		s.stock("cap", 10)
		s.send(post("/sales", object{
			"name": "Members", "starts_at": time.Now().Add(-time.Hour), "ends_at": time.Now().Add(time.Hour),
			"items": []object{{"sku": "cap"}}, "require_verified_account": true,
		})).want(t, isCreated)
		s.place(order("cap", 1).as(tokenIn(t, s.send(post("/sessions", object{"customer_id": "1"})))))

		token := s.accountToken(t, email)
		code, resend := nextCode("/account/verify"), post("/account/verification", nil).as(token)
		for range 2 {
			s.send(resend).want(t, isOK)
			nextCode("/account/verify")
		}
		s.send(resend).want(t, "throttled")
		s.together(reset(code), verify(code+"A"), verify(""), verify("1-A")).want(t, refused("invalid", 4))
		for _, n := range s.nodes {
			n.send(order("cap", 1).as(token)).want(t, "forbidden")
		}
		s.atOnce(4, verify(" "+strings.ToLower(code)+"\n")).want(t, ok(1), refused("invalid", 3))
		time.Sleep(time.Second)
		for _, n := range s.nodes {
			n.send(order("cap", 1).as(token)).want(t, isCreated)
		}

		asked := s.atOnce(5, askReset("ANN@example.com"), askReset("nobody@example.com"))
		for _, r := range asked {
			if string(r.want(t, isOK).body) != string(asked[0].body) {
				t.Errorf("answers differ: %v and %v", r, asked[0])
			}
		}
		codes := []string{nextCode("/account/reset"), nextCode("/account/reset"), nextCode("/account/reset")}
		db := s.database()
		eventually(t, "all mail is sent", func() bool {
			var waiting int
			check(t, db.QueryRow("SELECT COUNT(*) FROM tasks WHERE subject LIKE '%@%'").Scan(&waiting))
			return waiting == 0
		})
		if len(mails) > 0 {
			t.Errorf("a fourth mail was sent: %s", <-mails)
		}

		moveExpiry := func(from, to string) {
			_, err := db.Exec("UPDATE accounts SET mail = REPLACE(mail, ?, ?)", `"expires_at":"`+from, `"expires_at":"`+to)
			check(t, err)
		}
		moveExpiry("20", "19")
		s.send(reset(codes[0])).want(t, "invalid")
		moveExpiry("19", "20")

		s.send(reset(codes[0]).with("password", "short")).want(t, "invalid")
		s.wantLive(t, token)
		s.nodes[0].send(reset(codes[0])).want(t, isOK)
		s.wantEnded(t, token)
		s.together(reset(codes[0]), reset(codes[2])).want(t, refused("invalid", 2))
		s.send(signIn(email)).want(t, "unauthorized")
		s.wantLive(t, tokenIn(t, s.send(signIn(email).with("password", "a new phrase").as(token))))
	})
}
