package topology

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// Build compiles doorbuster into a folder, with the race detector if this program has it, and returns its path.
func Build(ctx context.Context, dir string) (string, error) {
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	path := filepath.Join(dir, "doorbuster")
	if output, err := exec.CommandContext(ctx, "go", "build", fmt.Sprint("-race=", race), "-o", path, "doorbuster/cmd/doorbuster").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build doorbuster: %w\n%s", err, output)
	}
	return path, nil
}

// startNodes starts them together on an empty database, as compose does.
func (t *Topology) startNodes(ctx context.Context, binary string, flags []string) (err error) {
	if t.Nodes, err = t.add("node", 3, nodePort); err != nil {
		return err
	}
	for _, s := range t.Nodes {
		s.argv = slices.Concat([]string{binary, "serve", "--listen", s.Addr, "--scratch", "--trusted-proxy", t.network.client() + "/24"}, flags)
		s.env = append(s.env, "GORACE=atexit_sleep_ms=0", "DOORBUSTER_API_KEY="+t.APIKey, "DOORBUSTER_SECRET_KEY="+t.SecretKey,
			"DOORBUSTER_DB="+t.DatabaseURL(t.MySQL...), "DOORBUSTER_REPLICA="+t.DatabaseURL(t.MySQL...), "DOORBUSTER_REDIS="+t.redisURL())
		s.ready = answers("http://" + s.Addr + "/readyz")
	}
	return StartAll(ctx, t.Nodes...)
}
