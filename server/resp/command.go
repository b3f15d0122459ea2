package resp

import (
	"fmt"
	"iter"
	"strings"

	"github.com/throngdb/throng/engine/keys"
	"github.com/throngdb/throng/server/auth"
)

// command is a row of the table, with its place among the others.
type command struct {
	row
	index       int
	subcommands map[string]*command
}

type traits uint16

const (
	fast      traits = 1 << iota // in Redis's category of that name
	dangerous                    // likewise
	slow                         // runs apart from its pipeline, so that no write waits for it
	public                       // needs no sign-in
	counts                       // tells nothing about any one user
	blind                        // writes without telling what was there
	admin                        // needs that right
	secret                       // is not shown to monitors
	immediate                    // is not queued by MULTI
	unqueued                     // cannot be
	unwatches                    // writes only if keys are watched
	stores                       // has options that name more keys
	alien                        // starts a line of HTTP
)

func (t traits) is(some traits) bool { return t&some != 0 }

// keySpan says which arguments are keys. A last of -1 is the final argument.
type keySpan struct{ first, last, step int }

var (
	none      = keySpan{}
	one       = keySpan{1, 1, 1}
	two       = keySpan{1, 2, 1}
	every     = keySpan{1, -1, 1}
	alternate = keySpan{1, -1, 2}
	second    = keySpan{2, 2, 1}
	afterOne  = keySpan{2, -1, 1}
)

// byName holds the commands that are not subcommands.
var (
	commands []*command
	byName   = map[string]*command{}
	unknown  = new(command)
)

func init() {
	for _, row := range table() {
		c := &command{row: row, index: len(commands)}
		commands = append(commands, c)
		if parent, sub, ok := strings.Cut(c.name, "|"); !ok {
			byName[c.name] = c
		} else if p := byName[parent]; p.subcommands == nil {
			p.subcommands = map[string]*command{sub: c}
		} else {
			p.subcommands[sub] = c
		}
	}
}

// find looks a name up without regard to case, or returns nil.
func find(among map[string]*command, name []byte) *command {
	var lower [32]byte
	if len(name) > len(lower) {
		return nil
	}
	for i, b := range name {
		if lower[i] = b; b-'A' <= 'Z'-'A' {
			lower[i] += 'a' - 'A'
		}
	}
	return among[string(lower[:len(name)])]
}

func lookUp(args [][]byte) *command {
	c := find(byName, args[0])
	if c != nil && c.subcommands != nil && len(args) > 1 {
		c = find(c.subcommands, args[1])
	}
	if c == nil {
		return unknown
	}
	return c
}

func (r request) fitsArity() bool {
	return len(r.args) == r.arity || r.arity < 0 && len(r.args) >= -r.arity
}

// keyNames yields the keys that a request of the right length names.
func (r request) keyNames() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		last := r.keys.last
		if last < 0 {
			last = len(r.args) - 1
		}
		for i := r.keys.first; i > 0 && i <= last; i += r.keys.step {
			if !yield(r.args[i]) {
				return
			}
		}
		for i := -r.arity; r.is(stores) && i+1 < len(r.args); i++ {
			if option := word(r.args[i]); option == "store" || option == "storedist" {
				if i++; !yield(r.args[i]) {
					return
				}
			}
		}
	}
}

// needs returns the rights that a command takes.
func (c *command) needs() (rights []auth.Right) {
	switch {
	case c.is(admin):
		return []auth.Right{auth.Admin}
	case c.is(counts):
		return []auth.Right{auth.Count}
	case c.category == "transaction" || c.mode == keyless && c.category != "segment":
		return nil
	case c.mode <= reads:
		return []auth.Right{auth.Read}
	case c.is(blind):
		return []auth.Right{auth.Write}
	}
	return []auth.Right{auth.Write, auth.Read}
}

// categories returns the ACL categories that a command is in.
func (c *command) categories() (all []string) {
	for _, category := range [...]struct {
		name string
		in   bool
	}{
		{"read", c.mode == reads || c.category == "segment"},
		{"write", c.mode > reads && c.category != "transaction" && c.category != "connection"},
		{c.category, c.category != ""},
		{"admin", c.is(admin) && c.mode == keyless},
		{"fast", c.is(fast)},
		{"slow", !c.is(fast)},
		{"dangerous", c.is(dangerous)},
	} {
		if category.in {
			all = append(all, category.name)
		}
	}
	return all
}

// vet says why a request may not run, if it may not.
func (c *conn) vet(r request) string {
	switch {
	case r.command == unknown:
		return unknownCommand(r.args)
	case !r.fitsArity():
		return "ERR " + wrongArity(r.name)
	}
	if c.refresh(); r.is(public) {
		return ""
	} else if c.principal == nil {
		return "NOAUTH Authentication required."
	} else if !c.rules.commands[r.index] {
		return fmt.Sprintf("NOPERM User %s has no permissions to run the '%s' command", c.user(), r.name)
	}
	for name := range r.keyNames() {
		if len(name) > keys.MaxKeyBytes {
			return fmt.Sprintf("ERR a key may have at most %d bytes", keys.MaxKeyBytes)
		}
		if !c.mayUse(name) {
			return "NOPERM No permissions to access a key"
		}
	}
	if c.multi != nil && r.is(unqueued) {
		return "ERR Command not allowed inside a transaction"
	}
	return ""
}

func wrongArity(name string) string { return "wrong number of arguments for '" + name + "' command" }

func unknownCommand(args [][]byte) string {
	const shown = 128
	clip := func(text []byte, n int) []byte { return text[:min(len(text), n)] }
	if parent := find(byName, args[0]); parent != nil {
		return fmt.Sprintf("ERR unknown subcommand '%s'. Try %s HELP.", clip(args[1], shown), strings.ToUpper(parent.name))
	}
	var rest []byte
	for _, arg := range args[1:] {
		if len(rest) < shown {
			rest = fmt.Appendf(rest, "'%s' ", clip(arg, shown-len(rest)))
		}
	}
	if len(rest) == 0 {
		return fmt.Sprintf("ERR unknown command '%s'", clip(args[0], shown))
	}
	return fmt.Sprintf("ERR unknown command '%s', with args beginning with: %s", clip(args[0], shown), rest)
}
