package main

import (
	"errors"
	"os"
	"runtime/pprof"
)

// withCPUProfile profiles run into a file, if one is named. A file, unlike a port, is never exposed by mistake.
func withCPUProfile(path string, run func() error) error {
	if path == "" {
		return run()
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = run()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
