package shop

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// A type that EventTypes leaves out could not be named in a webhook's filter.
func TestEveryEventTypeIsListed(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	declared := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`EventType += "([a-z_.]+)"`).FindAllSubmatch(source, -1) {
			if declared++; !slices.Contains(EventTypes(), EventType(match[1])) {
				t.Errorf("EventTypes leaves out %s", match[1])
			}
		}
	}
	if declared != len(EventTypes()) {
		t.Errorf("%d types are declared, and %d listed", declared, len(EventTypes()))
	}
}
