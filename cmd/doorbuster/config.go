package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v3"
)

// A configFile supplies the flags that neither the command line nor the environment gives.
type configFile string

// BeforeResolve reads the file, whether it was named by the flag or by the environment.
func (configFile) BeforeResolve(ctx *kong.Context, trace *kong.Path) error {
	path, _ := ctx.FlagValue(trace.Flag).(configFile)
	if path == "" {
		return nil
	}
	text, err := os.ReadFile(string(path))
	if err != nil {
		return err
	}
	var entries map[string]yaml.Node
	if err := yaml.Unmarshal(text, &entries); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}

	known := flagNames(ctx.Model.Node)
	values := map[string]string{}
	for key, node := range entries {
		name := strings.ReplaceAll(key, "_", "-")
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s: line %d: %q is not a setting; the keys are the names of flags", path, node.Line, key)
		}
		if _, twice := values[name]; twice {
			return fmt.Errorf("%s: %q is set twice", path, name)
		}
		if values[name], err = flagText(node); err != nil {
			return fmt.Errorf("%s: %s: %w", path, key, err)
		}
	}

	ctx.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		inEnvironment := slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" })
		if value := values[flag.Name]; value != "" && !inEnvironment {
			return value, nil
		}
		return nil, nil
	}))
	return nil
}

// unsetEmptyVariables makes an empty variable mean what a missing one does.
// Compose passes on one that is not set as empty, and an empty address to
// listen on is every interface.
func unsetEmptyVariables() error {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "DOORBUSTER_") {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// flagText is a value as it would be typed after its flag, so that 0123 stays
// 0123. A list is joined with commas.
func flagText(node yaml.Node) (text string, err error) {
	if node.Kind != yaml.SequenceNode {
		err = node.Decode(&text)
		return text, err
	}
	var list []string
	err = node.Decode(&list)
	return kong.JoinEscaped(list, ','), err
}

// flagNames lists the flags of every subcommand: one file serves them all.
func flagNames(node *kong.Node) (names []string) {
	for _, flag := range node.Flags {
		names = append(names, flag.Name)
	}
	for _, child := range node.Children {
		names = append(names, flagNames(child)...)
	}
	return names
}
