// Command run runs every test and ends by saying what was skipped and why. It needs only Go:
//
//	go run ./test/run [go test's flags and packages]
//
// Where it can, it starts one MySQL for all packages. With no arguments it then
// repeats the crowds under the race detector; -race runs everything under it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"doorbuster/test/support/servers"
	"doorbuster/test/support/testdb"
)

// crowds are the black-box tests in which a node does the most at once. The
// race detector makes SQLite ten times slower, so it is kept for these.
const crowds = "^Test(LastUnits|OppositeLine|DuplicatesAtOnce|PaymentThatRaces|SIGTERM|ConnectionCut|Cart$|FirstOrderOfAGuest$|Coupons$|WaitingRoom$|WebhooksHear|Redis$)"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "FAILED:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if os.Getenv(testdb.MySQLVariable) == "" {
		fmt.Println("Starting a scratch MySQL, which micromamba installs the first time if need be.")
		switch server, err := servers.StartMySQL(context.Background()); {
		case errors.Is(err, servers.ErrNotInstalled):
			fmt.Println(err)
		case err != nil:
			return err
		default:
			defer server.Stop()
			if err := os.Setenv(testdb.MySQLVariable, server.URL()); err != nil {
				return err
			}
		}
	}

	report := newReport(os.Stdout, slices.Contains(args, "-v"))
	defer report.summarize()
	if slices.ContainsFunc(args, isPackage) {
		return goTest(report, args...)
	}
	if err := goTest(report, append(args, "./...")...); err != nil || len(args) > 0 {
		return err
	}
	if !canDetectRaces() {
		report.skip("the race detector", "it needs cgo and a C compiler")
		return nil
	}
	fmt.Println("Repeating the crowds under the race detector.")
	return errors.Join(
		goTest(report, "-race", "./internal/commit", "./internal/cluster", "./internal/task"),
		goTest(report, "-race", "-run", crowds, "./test"),
	)
}

func goTest(report *report, args ...string) error {
	// Go's test cache cannot see a change in a server, or in the binary that the black-box tests build.
	cmd := exec.Command("go", append([]string{"test", "-json", "-count=1", "-vet=off", "-timeout=30m", "-parallel=4"}, args...)...)
	cmd.Stderr = os.Stderr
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
	return cmd.Wait()
}

func isPackage(arg string) bool { return arg == "." || strings.HasPrefix(arg, "./") }

func canDetectRaces() bool {
	// Go turns cgo off by itself where it finds no C compiler.
	enabled, err := exec.Command("go", "env", "CGO_ENABLED").Output()
	return err == nil && strings.TrimSpace(string(enabled)) == "1"
}
