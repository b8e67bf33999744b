package test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// limitFileSize makes every write of a running node fail beyond so many bytes into a file, as on a full disk.
func (n *node) limitFileSize(t *testing.T, bytes uint64) {
	t.Helper()
	check(t, unix.Prlimit(n.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
}

func TestFullDiskIsAClearNoUntilThereIsRoom(t *testing.T) {
	t.Parallel()
	s := sqliteShop(t)
	s.stock("cap", crowdStock)
	log, err := os.Stat(s.dbURL + "-wal")
	check(t, err)
	s.nodes[0].limitFileSize(t, uint64(log.Size())+200_000) // it fills in the middle of a batch

	var acknowledged replies
	eventually(t, "the disk is full", func() bool {
		told := s.atOnce(20, order("cap", 1)).wantOnly(t, isCreated, "unavailable")
		acknowledged = append(acknowledged, told[isCreated]...)
		return len(told["unavailable"]) == 20
	})
	s.nodes[0].limitFileSize(t, 1)
	retried := order("cap", 1).keyed("retried")
	if p := decode[problem](t, s.send(retried).want(t, "unavailable")); !strings.Contains(p.Detail, "disk is full") {
		t.Errorf("the refusal says %q", p.Detail)
	}
	s.wantExactly(t, acknowledged)

	s.nodes[0].limitFileSize(t, unix.RLIM_INFINITY)
	acknowledged = append(acknowledged, s.send(retried).want(t, isCreated))

	// Recovery reads the log, in which the refused batches were partly written.
	s.kill()
	s.restart()
	s.wantExactly(t, acknowledged)
	held := int64(len(acknowledged))
	s.wantStock(t, "cap", Stock{Available: crowdStock - held, Held: held})
}
