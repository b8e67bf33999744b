// Package locale owns the words of pages and mail, and how each language writes
// money, times and countries.
package locale

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/language"

	"doorbuster/internal/cache"
)

//go:embed messages/*.yaml
var builtIn embed.FS

// messages are texts by key. A text may have placeholders, such as {total}.
type messages map[string]string

var placeholder = regexp.MustCompile(`\{\w+\}`)

// renamed are keys that a merchant's file may still have from an earlier release. An empty one is no longer said.
var renamed = map[string]string{
	"account.taken":              "refusal.account_taken",
	"account.wrong_code":         "refusal.wrong_code",
	"account.wrong_password":     "refusal.wrong_password",
	"problem.address":            "",
	"problem.coupon_unavailable": "refusal.coupon_unknown",
	"problem.email":              "refusal.bad_email",
	"problem.unpaid":             "refusal.unpaid_orders",
}

// Languages are those that a shop speaks.
type Languages struct {
	All     []*Language // English first
	matcher language.Matcher
	matched *cache.Cache[string, *Language]
}

// Load returns the built-in languages, with a merchant's files from dir, if that
// is not empty, laid over them. What a language does not say is said in English.
func Load(dir string) (*Languages, error) {
	texts := map[language.Tag]messages{}
	shipped, _ := fs.Sub(builtIn, "messages") // the name is valid
	if err := read(shipped, texts); err != nil {
		return nil, err
	}
	if dir != "" {
		if err := read(os.DirFS(dir), texts); err != nil {
			return nil, fmt.Errorf("--messages %s: %w", dir, err)
		}
	}
	english := texts[language.English]
	delete(texts, language.English)
	others := slices.SortedFunc(maps.Keys(texts), func(a, b language.Tag) int { return cmp.Compare(a.String(), b.String()) })
	tags := append([]language.Tag{language.English}, others...)
	languages := &Languages{matcher: language.NewMatcher(tags), matched: cache.New[string](cache.Options[*Language]{Entries: maxRemembered})}
	for _, tag := range tags {
		all := maps.Clone(english)
		maps.Copy(all, texts[tag])
		languages.All = append(languages.All, newLanguage(tag, all))
	}
	return languages, nil
}

// read adds a directory's files to texts. The first English that it meets says which messages there are.
func read(dir fs.FS, texts map[language.Tag]messages) error {
	entries, err := fs.ReadDir(dir, ".")
	if err != nil {
		return err
	}
	known := maps.Clone(texts[language.English])
	for _, entry := range entries {
		name, extension := entry.Name(), path.Ext(entry.Name())
		if strings.HasPrefix(name, ".") || !strings.EqualFold(extension, ".yaml") && !strings.EqualFold(extension, ".yml") {
			continue
		}
		tag, err := language.Parse(strings.TrimSuffix(name, extension))
		if err != nil {
			return fmt.Errorf("%s is not named after a language, as de.yaml and pt-BR.yaml are", name)
		}
		file, err := readFile(dir, name, known)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if texts[tag] == nil {
			texts[tag] = messages{}
		}
		maps.Copy(texts[tag], file)
		if known == nil {
			known = file
		}
	}
	return nil
}

func readFile(dir fs.FS, name string, known messages) (file messages, err error) {
	content, err := fs.ReadFile(dir, name)
	if err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal(content, &file); err != nil {
		return nil, fmt.Errorf("%w (a text that starts with { or has a colon in it needs quotes)", err)
	}
	if known == nil {
		return file, nil
	}
	for old, now := range renamed {
		if text := file[old]; now != "" && text != "" {
			file[now] = cmp.Or(file[now], text)
		}
		delete(file, old)
	}
	for _, key := range slices.Sorted(maps.Keys(file)) {
		english, ok := known[key]
		if !ok {
			return nil, fmt.Errorf("there is no message %q", key)
		}
		if file[key] == "" {
			delete(file, key) // not translated yet
		}
		for _, used := range placeholder.FindAllString(file[key], -1) {
			if !strings.Contains(english, used) {
				return nil, fmt.Errorf("%s cannot use %s; in English it is %q", key, used, english)
			}
		}
	}
	return file, nil
}

// Match returns the language that best fits a tag or an Accept-Language header, and English if none does.
func (l *Languages) Match(wanted string) *Language {
	if wanted == "" {
		return l.All[0]
	}
	wanted = wanted[:min(len(wanted), 256)]
	best, known := l.matched.GetIfPresent(wanted)
	if known {
		return best
	}
	best = l.All[0]
	tags, _, _ := language.ParseAcceptLanguage(wanted) // nonsense wants nothing
	if _, index, confidence := l.matcher.Match(tags...); confidence != language.No {
		best = l.All[index]
	}
	l.matched.Set(strings.Clone(wanted), best)
	return best
}
