package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const phoneWidth, desktopWidth = 390, 1280

var closeChromium = func() {}

// chromium starts the one browser that all tests share.
var chromium = sync.OnceValues(func() (context.Context, error) {
	ctx, cancel := chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(chromedp.NoSandbox, chromedp.DisableGPU))
	closeChromium = cancel
	return ctx, chromedp.Do(ctx)
})

// need skips a test that has none of some programs, except in CI.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err == nil {
			return
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is not on PATH", programs[0])
	}
	t.Skipf("%s is not on PATH", programs[0])
}

func needChromium(t *testing.T) {
	t.Helper()
	need(t, "chromium", "chromium-browser", "google-chrome")
	need(t, "npm")
}

// A tab is one person's phone, with cookies of its own.
type tab struct {
	t    *testing.T
	ctx  context.Context
	shop *testShop
}

// open returns a tab, with or without JavaScript. A script's error, or a breach
// of the content security policy, fails the test.
func (s *testShop) open(t *testing.T, scripts bool) *tab {
	t.Helper()
	browser, err := chromium()
	check(t, err)
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithNewBrowserContext())
	b := &tab{t: t, ctx: ctx, shop: s}
	check(t, chromedp.Do(ctx, chromedp.EmulateViewport(phoneWidth, 844)))
	_, err = chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !scripts})
	check(t, err)
	var watching sync.WaitGroup
	messages := chromedp.Console(ctx)
	watching.Go(func() {
		for m := range messages {
			if m.Type == chromedp.ConsoleException || strings.Contains(m.Text, "Content Security Policy") {
				t.Errorf("the browser reported: %s", m.Text)
			}
		}
	})
	t.Cleanup(func() {
		cancel()
		watching.Wait()
	})
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	check(b.t, chromedp.Do(ctx, steps...))
}

// eval runs an expression, even in a tab whose pages may run none. It fails while a page is being left.
func (b *tab) eval(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

// until runs an expression again and again, until it gives "done".
func (b *tab) until(what, expression string) {
	b.t.Helper()
	eventually(b.t, func() string {
		text, err := b.eval(`location.href + "\n" + document.body.innerText`)
		return fmt.Sprintf("%s, on %s %v", what, text, err)
	}, func() bool {
		result, _ := b.eval(`document.readyState == "complete" ? (() => {` + expression + `})() ?? "" : ""`)
		return result == "done"
	})
}

// visit opens a path of the shop, or a whole URL.
func (b *tab) visit(path string) {
	b.t.Helper()
	if strings.HasPrefix(path, "/") {
		path = b.shop.url + path
	}
	b.do(chromedp.Navigate(path))
}

// see waits until the page shows each text.
func (b *tab) see(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.until("the page says "+text, fmt.Sprintf(`if (document.body.innerText.includes(%q)) return "done"`, text))
	}
}

// press waits for a visible link, button, label or summary whose text starts with some words, and clicks it.
func (b *tab) press(text string) {
	b.t.Helper()
	b.until("there is something to press called "+text, fmt.Sprintf(`
		const all = [...document.querySelectorAll("button, a, label, summary")].filter(e => e.checkVisibility() && !e.disabled);
		const name = e => (e.ariaLabel ?? e.innerText).trim(), text = %q;
		const found = all.find(e => name(e) == text && e.matches("button")) ?? all.find(e => name(e).startsWith(text));
		if (found) { found.click(); return "done" }`, text))
}

// fill sets the field whose label starts with some words.
func (b *tab) fill(label, value string) {
	b.t.Helper()
	b.until("there is a field called "+label, fmt.Sprintf(`
		const field = [...document.querySelectorAll("label")].find(e => e.control && e.innerText.trim().startsWith(%q))?.control;
		if (!field) return;
		field.value = %q;
		for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {bubbles: true}));
		return "done"`, label, value))
}

// inspect checks a page for accessibility and for fitting a phone, and saves its pictures if asked to. It needs scripts.
func (b *tab) inspect(name string) {
	b.t.Helper()
	source, err := axe()
	check(b.t, err)
	b.until("the page has loaded", `return "done"`)
	var faults string
	// A page that reloads by itself may be left in the middle of the check.
	eventually(b.t, func() string { return fmt.Sprintf("the %s page can be checked: %v", name, err) }, func() bool {
		faults, err = b.eval(source + `;axe.run({resultTypes: ["violations"], preload: false}).then(r => r.violations
			.map(v => v.id + ": " + v.nodes.map(n => n.html.slice(0, 150)).join(" | "))
			.concat(document.documentElement.scrollWidth > innerWidth ? ["the page is wider than the screen"] : []).join("\n"))`)
		return err == nil
	})
	if faults != "" {
		b.t.Errorf("the %s page: %s", name, faults)
	}
	b.shoot(name)
}

// shoot saves a page's pictures, if DOORBUSTER_TEST_SHOTS names a directory.
func (b *tab) shoot(name string) {
	b.t.Helper()
	dir := os.Getenv("DOORBUSTER_TEST_SHOTS")
	if dir == "" {
		return
	}
	for _, width := range []int64{desktopWidth, phoneWidth} {
		b.do(chromedp.EmulateViewport(width, 844))
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
		check(b.t, err)
		check(b.t, os.WriteFile(filepath.Join(dir, fmt.Sprintf("%d-%s.png", width, name)), picture, 0o600))
	}
}

// axe returns the source of axe-core, which npm fetches into the user's cache the first time.
var axe = sync.OnceValues(func() (string, error) {
	const version = "4.14.1"
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "doorbuster", "axe-"+version)
	path := filepath.Join(dir, "node_modules", "axe-core", "axe.min.js")
	if _, err := os.Stat(path); err != nil {
		if output, err := exec.Command("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "axe-core@"+version).CombinedOutput(); err != nil {
			return "", fmt.Errorf("fetch axe-core with npm: %w\n%s", err, output)
		}
	}
	source, err := os.ReadFile(path)
	return string(source), err
})
