package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"go.yaml.in/yaml/v3"
)

// A configFile supplies the flags that neither the command line nor the environment gives.
type configFile string

// settings are the keys of a file, or of one shop in it.
type settings map[string]yaml.Node

// BeforeResolve reads the file, whether it was named by the flag or by the environment.
func (configFile) BeforeResolve(ctx *kong.Context, trace *kong.Path) error {
	path, _ := ctx.FlagValue(trace.Flag).(configFile)
	entries, err := path.read()
	if err != nil {
		return err
	}
	delete(entries, shopsKey)
	resolver, err := entries.resolver(flagNames(ctx.Model.Node))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	ctx.AddResolver(resolver)
	return nil
}

func (f configFile) read() (entries settings, err error) {
	if f == "" {
		return nil, nil
	}
	text, err := os.ReadFile(string(f))
	if err != nil {
		return nil, err
	}
	if err := yaml.Unmarshal(text, &entries); err != nil {
		return nil, fmt.Errorf("%s: %w", f, err)
	}
	return entries, nil
}

// resolver gives the flags that the environment does not.
func (s settings) resolver(known []string) (_ kong.Resolver, err error) {
	values, mappings := map[string]string{}, map[string]bool{}
	for key, node := range s {
		name := strings.ReplaceAll(key, "_", "-")
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("line %d: %q is not a setting; the keys are the names of flags", node.Line, key)
		}
		if _, twice := values[name]; twice {
			return nil, fmt.Errorf("%q is set twice", name)
		}
		mappings[name] = node.Kind == yaml.MappingNode
		if values[name], err = flagText(node); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	return kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		inEnvironment := slices.ContainsFunc(flag.Envs, func(name string) bool { return os.Getenv(name) != "" })
		if mappings[flag.Name] && !flag.IsMap() {
			return nil, errors.New("the file gives it a mapping, which it does not take")
		}
		if value := values[flag.Name]; value != "" && !inEnvironment {
			return value, nil
		}
		return nil, nil
	}), nil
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
// 0123. A list is joined with commas, and so is a mapping, as KEY=VALUE.
func flagText(node yaml.Node) (text string, err error) {
	var list []string
	switch node.Kind {
	case yaml.AliasNode:
		return flagText(*node.Alias)
	case yaml.SequenceNode:
		err = node.Decode(&list)
	case yaml.MappingNode:
		var pairs map[string]string
		err = node.Decode(&pairs)
		for key, value := range pairs {
			list = append(list, key+"="+value)
		}
	default:
		err = node.Decode(&text)
		return text, err
	}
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
