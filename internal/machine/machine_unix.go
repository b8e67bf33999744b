//go:build unix

package machine

import (
	"io/fs"
	"os"
	"syscall"
)

// FreeBytes is how much this process could still write to a folder's disk.
func FreeBytes(folder string) (int64, error) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(folder, &disk); err != nil {
		return 0, &fs.PathError{Op: "look at", Path: folder, Err: err}
	}
	return int64(disk.Bavail * uint64(disk.Bsize)), nil
}

// OpenFiles is how many files and connections this process may have open.
func OpenFiles() (uint64, error) {
	var limit syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	return limit.Cur, err
}

func syncFolder(folder string) error { return syncPath(folder, os.O_RDONLY) }
