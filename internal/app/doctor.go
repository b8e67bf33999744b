package app

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"path/filepath"
	"time"

	"doorbuster/internal/machine"
)

// A Verdict says how much a finding matters.
type Verdict string

const (
	Fine    Verdict = "ok"
	Warning Verdict = "warning" // may be what the operator wants
	Problem Verdict = "problem" // can lose orders, money or the sale
)

// A Finding is the result of one check before a sale.
type Finding struct {
	Check   string  `json:"check"`
	Verdict Verdict `json:"verdict"`
	Found   string  `json:"found"`
	Remedy  string  `json:"remedy,omitzero"`
}

func fine(format string, args ...any) (Finding, error) {
	return Finding{Verdict: Fine, Found: fmt.Sprintf(format, args...)}, nil
}

func (v Verdict) because(found, remedy string) (Finding, error) {
	return Finding{Verdict: v, Found: found, Remedy: remedy}, nil
}

const checkTimeout = 5 * time.Second

type doctorCheck struct {
	name string
	run  func(context.Context) (Finding, error)
}

// Doctor checks what could spoil a sale, as this process is configured. It sends no mail and moves no money.
func (o *Operations) Doctor(ctx context.Context) (findings []Finding) {
	for _, check := range append([]doctorCheck{
		{"Products", o.checkProducts}, {"Open", o.checkRestore},
		{"Durability", o.checkDurability}, {"Replication", o.checkReplication}, {"Disk space", o.checkDisk}, {"Clock", o.checkClock},
		{"Public URL", o.checkPublicURL}, {"Proxy", o.checkProxy},
		{"Mail", o.checkMail}, {"Bot challenge", o.checkChallenge}, {"Other services", o.checkServices}, {"Open files", checkOpenFiles},
	}, o.paymentChecks()...) {
		limited, cancel := context.WithTimeout(ctx, checkTimeout)
		finding, err := check.run(limited)
		cancel()
		if err != nil {
			finding, _ = Problem.because(fmt.Sprintf("This could not be checked: %v.", err), "Mend that, and check again.")
		}
		finding.Check = check.name
		findings = append(findings, finding)
	}
	return findings
}

// checkProducts notices the wrong folder or --db, where an empty shop has just been made and would pass every other check.
func (o *Operations) checkProducts(context.Context) (Finding, error) {
	where := cmp.Or(o.db.File(), o.db.ShortName())
	if !o.Profile().Priced {
		return Warning.because(fmt.Sprintf("The shop in %s has none.", where), "Add some. If you have, this is another shop: check the folder and --db.")
	}
	return fine("The shop in %s has some.", where)
}

func (o *Operations) checkDurability(ctx context.Context) (Finding, error) {
	if o.db.File() != "" {
		return fine("SQLite syncs its log at every commit.")
	}
	server, err := o.db.Server(ctx)
	switch {
	case err != nil:
		return Finding{}, err
	case server.NotDurable != nil:
		return Problem.because("MySQL does not sync every commit.", fmt.Sprintf("On the server, %v.", server.NotDurable))
	}
	return fine("MySQL syncs its logs at every commit.")
}

func (o *Operations) checkReplication(ctx context.Context) (Finding, error) {
	const useAGroup = "Run a Group Replication group of three, as in docs/deploy.md."
	if o.db.File() != "" {
		if o.backups.Keep <= 0 {
			return Warning.because("The shop is one file, and backups are off.", "Leave out --backups 0, or run doorbuster backup yourself.")
		}
		return fine("The shop is one file, backed up to %s. Keep a copy on another machine.", o.BackupFolder())
	}
	switch server, err := o.db.Server(ctx); {
	case err != nil:
		return Finding{}, err
	case server.Members >= 3 && server.MajorityTimeout == 0:
		return Problem.because("A primary that is cut off from its group would block orders for ever.", "Set group_replication_unreachable_majority_timeout to a few seconds.")
	case server.Members >= 3:
		return fine("A group of %d members has every order before it is acknowledged.", server.Members)
	case server.Members > 0:
		return Warning.because(fmt.Sprintf("Only %d of the group's members are online, so one more failure stops the sale.", server.Members), "Bring the group back to three.")
	case server.Replicas > 0:
		return Warning.because("Replicas follow asynchronously: promoting one can lose acknowledged orders.", useAGroup)
	}
	return Warning.because("The server is in no group. If it is lost, so are the orders that no replica or backup has.", useAGroup)
}

func (o *Operations) checkDisk(ctx context.Context) (Finding, error) {
	const gib = 1 << 30
	if o.db.File() == "" {
		return fine("MySQL does not report its disk. See that the server has a GiB free for every million orders.")
	}
	size, err := o.db.Bytes(ctx)
	if err != nil {
		return Finding{}, err
	}
	free, err := machine.FreeBytes(filepath.Dir(o.db.File()))
	found := fmt.Sprintf("%.1f GiB is free, and the database takes %d MiB.", float64(free)/gib, max(1, size>>20))
	switch {
	case err != nil:
		return Finding{}, err
	case free < gib/2:
		return Problem.because(found, "Make room now: a full disk stops the sale.")
	case free < 2*gib+size:
		return Warning.because(found, "Make room for a large sale and the next backup.")
	}
	return fine("%s", found)
}

func (o *Operations) checkClock(ctx context.Context) (Finding, error) {
	const useNTP = "Keep every machine's clock in step with NTP: sales start and holds end by it."
	last, err := o.db.LastCommit(ctx)
	if ahead := time.Until(last); err == nil && ahead > time.Second {
		return Problem.because(fmt.Sprintf("The shop was last changed by a clock %v ahead of this one.", ahead.Round(time.Second)), useNTP)
	}
	if err != nil {
		return Finding{}, err
	}
	if o.db.File() != "" {
		return fine("It is %s. Nothing in the shop is from later.", time.Now().UTC().Format(time.RFC1123))
	}
	switch server, err := o.db.Server(ctx); {
	case err != nil:
		return Finding{}, err
	case server.Ahead.Abs() > time.Second:
		return Problem.because(fmt.Sprintf("This clock and MySQL's differ by %v.", server.Ahead.Abs().Round(time.Millisecond)), useNTP)
	}
	return fine("This clock and MySQL's agree within a second.")
}

func (o *Operations) checkPublicURL(context.Context) (Finding, error) {
	public, err := url.Parse(o.PublicURL())
	if err != nil {
		return Finding{}, err
	}
	address, _ := netip.ParseAddr(public.Hostname())
	switch {
	case public.Hostname() == "" || public.Hostname() == "localhost" || address.IsLoopback() || address.IsUnspecified():
		return Warning.because("Links in mail and from payment pages would work only on this machine.", "Set --domain, or --public-url to where shoppers reach the shop.")
	case public.Scheme != "https":
		return Problem.because("Passwords and addresses would cross the network in the clear.", "Set --domain, or put a proxy with HTTPS in front and give its --public-url.")
	}
	return fine("Links lead to %s.", public)
}

func checkOpenFiles(context.Context) (Finding, error) {
	const wanted = 65536
	limit, err := machine.OpenFiles()
	switch {
	case err != nil:
		return Finding{}, err
	case limit < wanted:
		return Warning.because(fmt.Sprintf("Only %d shoppers can be connected at once.", limit), "Raise the limit to 65536 or more: LimitNOFILE in a systemd unit, or ulimit -Hn.")
	}
	return fine("Up to %d files and connections can be open.", limit)
}
