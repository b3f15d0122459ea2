package resp

import (
	"slices"
	"strings"

	"github.com/throngdb/throng/server/auth"
)

// rules is what an account may do over this protocol, besides keeping to its names.
type rules struct {
	commands []bool // by index
	allKeys  bool
	keys     []string
}

// compileRules applies an account's rules in turn, starting from everything.
// Each is "resetkeys", "~" and a pattern, or "+" or "-" and some commands.
func compileRules(list []string) rules {
	r := rules{commands: slices.Repeat([]bool{true}, len(commands)), allKeys: true}
	for _, rule := range list {
		switch {
		case rule == "resetkeys":
			r.allKeys, r.keys = false, nil
		case strings.HasPrefix(rule, "~"):
			r.allKeys, r.keys = r.allKeys || rule == "~*", append(r.keys, rule[1:])
		case rule != "":
			for _, c := range commandsNamed(rule[1:]) {
				r.commands[c.index] = rule[0] == '+'
			}
		}
	}
	return r
}

// commandsNamed returns a command with its subcommands, or those of an @category.
func commandsNamed(name string) (found []*command) {
	category, isCategory := strings.CutPrefix(name, "@")
	for _, c := range commands {
		if c.name == name || strings.HasPrefix(c.name, name+"|") || name == "@all" || isCategory && slices.Contains(c.categories(), category) {
			found = append(found, c)
		}
	}
	return found
}

// rulesOf narrows an account's rules to the commands that its rights allow.
func rulesOf(a *auth.Account) rules {
	r := compileRules(a.Rules)
	for i, c := range commands {
		r.commands[i] = r.commands[i] && !slices.ContainsFunc(c.needs(), func(right auth.Right) bool { return !a.Has(right) })
	}
	return r
}

// rights returns those that the commands need. An admin can give itself any key,
// so rules that limit keys never make one.
func (r rules) rights() (rights []auth.Right) {
	for i, c := range commands {
		for _, right := range c.needs() {
			if r.commands[i] && !slices.Contains(rights, right) && (right != auth.Admin || r.allKeys) {
				rights = append(rights, right)
			}
		}
	}
	return rights
}
