package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"doorbuster/internal/notify"
	"doorbuster/internal/shop"
	"doorbuster/internal/task"
)

// SendsMail reports whether this node, or another of the shop's, has a mail server.
func (a *App) SendsMail() bool { return a.mailer() != nil || a.outside.othersMail.Load() }

func (a *App) needMail() error {
	if !a.SendsMail() {
		return shop.Refuse(shop.CodeWrongState, "this shop sends no mail: its operator has not set --smtp")
	}
	return nil
}

// noticeMailers finds out whether another node would send this one's mail.
func (a *App) noticeMailers(ctx context.Context) error {
	offered, err := a.db.Outlets(ctx, time.Now().Add(-offerLifetime))
	if err == nil {
		a.outside.othersMail.Store(slices.Contains(offered, orderMailKind))
	}
	return err
}

// workMail sends a mail for each task of a kind, while this node has a mail
// server. write says what to send, or nil if there is no longer any need; its
// errors mean what they do in [task.Worker]. It need not give the mail an ID.
func (a *App) workMail(ctx context.Context, kind shop.TaskKind, write func(context.Context, *shop.Task) (*notify.Mail, error)) {
	paused := func() time.Duration {
		mailer := a.mailer()
		if mailer == nil || a.defersMail(kind) {
			return pollEvery
		}
		return mailer.Paused()
	}
	a.work(ctx, task.Worker{Kind: kind, Paused: paused, Attempts: 36, Do: func(ctx context.Context, t *shop.Task) error {
		mailer := a.mailer()
		if mailer == nil {
			return task.NotYet(time.Now())
		}
		letter, err := write(ctx, t)
		if err != nil || letter == nil || letter.To == "" { // an erased buyer has no address
			return err
		}
		letter.ID = cmp.Or(letter.ID, fmt.Sprintf("mail.%s", t.ID))
		if err = mailer.Send(ctx, *letter); errors.Is(err, notify.ErrMailRefused) {
			return task.Permanent(err)
		}
		return err
	}})
}

// defersMail reports whether mail of a kind has to wait. Load alone defers no
// mailed code, because a buyer may need theirs to order.
func (a *App) defersMail(kind shop.TaskKind) bool {
	if kind == orderMailKind {
		return !a.On(shop.FeatureMail)
	}
	return a.Profile().Switches.State(shop.FeatureMail) == shop.SwitchOff
}

// SendTestMail sends a mail at once, and says what the server made of it.
func (a *App) SendTestMail(ctx context.Context, to string) error {
	mailer := a.mailer()
	if mailer == nil {
		return a.needMail()
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	letter := notify.Mail{ID: "test." + a.newID().String(), To: to, Subject: "Your shop can send mail", Text: "This test was sent from " + a.PublicURL() + ".\n"}
	if err := mailer.Send(ctx, letter); err != nil {
		return shop.Refuse(shop.CodeConflict, "the mail was not sent: %.300v", err)
	}
	return nil
}
