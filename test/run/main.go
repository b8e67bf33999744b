// Command run runs every test and ends by saying what was skipped and why. It needs only Go:
//
//	go run ./test/run [go test's flags and packages]
//
// Where it can, it starts one MySQL for all packages and turns on the race detector (-race=false turns it off).
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"doorbuster/internal/servers"
	"doorbuster/internal/servers/testdb"
)

// raceFlags turn on the race detector, except inside the libraries that it makes
// ten times slower to run or to compile: SQLite, argon2 and two generated clients.
//
//go:embed race.flags
var raceFlags string

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	report := newReport(os.Stdout, slices.Contains(args, "-v"))
	if !slices.ContainsFunc(args, isPackage) {
		args = append(args, "./...")
	}
	if canDetectRaces() {
		// In the environment, so that the binary which the tests build gets them too.
		if err := os.Setenv("GOFLAGS", strings.TrimSpace(raceFlags)); err != nil {
			return err
		}
	} else {
		report.skip("the race detector", "it needs cgo and a C compiler")
	}
	// Go's test cache cannot see a change in a server, or in the binary that the black-box tests build.
	cmd := exec.Command("go", append([]string{"test", "-json", "-count=1", "-vet=off"}, args...)...)
	cmd.Stderr = os.Stderr

	if os.Getenv(testdb.MySQLVariable) == "" {
		fmt.Println("Starting a scratch MySQL, which micromamba installs the first time if need be.")
		switch server, err := servers.StartMySQL(context.Background()); {
		case errors.Is(err, servers.ErrNotInstalled):
			fmt.Println(err)
		case err != nil:
			return err
		default:
			defer server.Stop()
			cmd.Env = append(os.Environ(), testdb.MySQLVariable+"="+server.URL())
		}
	}

	events, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := report.follow(events); err != nil {
		return errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	report.summarize()
	return cmd.Wait()
}

func isPackage(arg string) bool { return arg == "." || strings.HasPrefix(arg, "./") }

func canDetectRaces() bool {
	// Go turns cgo off by itself where it finds no C compiler.
	enabled, err := exec.Command("go", "env", "CGO_ENABLED").Output()
	return err == nil && strings.TrimSpace(string(enabled)) == "1"
}
