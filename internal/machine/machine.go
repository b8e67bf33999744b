// Package machine owns what operating systems do differently about disks and limits.
package machine

import (
	"errors"
	"os"
	"path/filepath"
)

// Publish gives a finished file its name, so that after a crash the name holds all of it or does not exist.
func Publish(partial, path string) error {
	if err := syncPath(partial, os.O_RDWR); err != nil {
		return err
	}
	if err := os.Rename(partial, path); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func syncPath(path string, flag int) error {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
