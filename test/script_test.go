package test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestFileCommands(t *testing.T) {
	t.Parallel()
	path, err := binary()
	check(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/files",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(path)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}
