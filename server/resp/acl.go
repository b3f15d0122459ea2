package resp

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/server/auth"
)

const maxRules = 1000

// absentCategories are Redis's that no command here is in. Rules may name them.
var absentCategories = []string{"@set", "@list", "@hash", "@stream", "@pubsub", "@blocking"}

func aclWhoAmI(c *conn, _ [][]byte) { c.out.Text(c.user()) }

func aclUsers(c *conn, _ [][]byte) {
	c.listAccounts(defaultUser, func(a auth.Account) string { return a.Name })
}

func aclList(c *conn, _ [][]byte) { c.listAccounts("user default on nopass ~* +@all", describeAccount) }

func (c *conn) listAccounts(anonymous string, describe func(auth.Account) string) {
	var lines []string
	if !c.server.options.Accounts.IsSetUp() {
		lines = append(lines, anonymous)
	}
	for _, a := range c.server.options.Accounts.List() {
		lines = append(lines, describe(a))
	}
	c.out.Texts(lines...)
}

func describeAccount(a auth.Account) string {
	words := []string{"user", a.Name, map[bool]string{false: "on", true: "off"}[a.Disabled]}
	for _, hash := range a.Passwords {
		words = append(words, "#"+hash)
	}
	if a.Token != "" { // its rules narrow its names and rights
		if len(a.Names) == 0 {
			a.Names = []string{"*"}
		}
		words = append(words, "~"+strings.Join(a.Names, " ~"))
		for _, right := range a.Rights {
			words = append(words, map[auth.Right]string{auth.Count: "+seg.count", auth.Read: "+@read", auth.Write: "+@write", auth.Admin: "+@all"}[right])
		}
	}
	return strings.Join(append(words, a.Rules...), " ")
}

func aclSetUser(c *conn, args [][]byte) {
	accounts, name := c.server.options.Accounts, string(args[1])
	err := accounts.Update(name, func(a *auth.Account, exists bool) error {
		if !exists {
			resetAccount(a)
		}
		for _, modifier := range args[2:] {
			if why := modify(a, string(modifier)); why != "" {
				return fmt.Errorf("Error in ACL SETUSER modifier '%.128s': %s", modifier, why) //nolint:staticcheck // Redis's words
			}
			if len(a.Rules)+len(a.Passwords) > maxRules {
				return fmt.Errorf("a user may have at most %d rules and passwords", maxRules)
			}
		}
		if r := compileRules(a.Rules); a.Token == "" { // a token keeps the rights that it was given
			if a.Rights, a.Names = r.rights(), r.keys; r.allKeys {
				a.Names = nil
			}
		}
		if !accounts.IsSetUp() && (a.Disabled || len(a.Passwords) == 0 || !a.Has(auth.Admin)) {
			return errors.New("the first user ends all access without a secret, so it must be an admin: ACL SETUSER name on >password ~* +@all")
		}
		return nil
	})
	if err != nil {
		failf("ERR %v", err)
	}
	c.server.options.Log.Info("account changed", "account", name, "by", c.principal.Name)
	c.out.OK()
}

func resetAccount(a *auth.Account) {
	a.Disabled, a.Passwords, a.Rules = true, nil, []string{"resetkeys", "-@all"}
}

// modify applies one word of ACL SETUSER, or says why it cannot.
func modify(a *auth.Account, modifier string) (mistake string) {
	if modifier == "" {
		return "Syntax error"
	}
	lower := strings.ToLower(modifier)
	switch lower {
	case "on", "off":
		a.Disabled = lower == "off"
	case "reset":
		resetAccount(a)
	case "resetpass":
		a.Passwords = nil
	case "nopass":
		return "every user needs a password"
	case "resetkeys":
		addRule(a, lower, func(rule string) bool { return rule[0] == '~' })
	case "allkeys":
		return modify(a, "~*")
	case "allcommands":
		return modify(a, "+@all")
	case "nocommands":
		return modify(a, "-@all")
	case "allchannels", "resetchannels", "sanitize-payload", "skip-sanitize-payload": // there is nothing that these bear on
	default:
		return modifyBySymbol(a, modifier[0], modifier[1:])
	}
	return ""
}

func modifyBySymbol(a *auth.Account, symbol byte, operand string) (mistake string) {
	switch symbol {
	case '>':
		return modifyBySymbol(a, '#', auth.Hash(operand))
	case '<':
		return modifyBySymbol(a, '!', auth.Hash(operand))
	case '#', '!':
		if hash, _ := hex.DecodeString(operand); len(hash) != 32 || hex.EncodeToString(hash) != operand {
			return "The password hash must be exactly 64 characters and contain only lowercase hexadecimal characters"
		}
		if symbol == '!' && !slices.Contains(a.Passwords, operand) {
			return "The password you are trying to remove from the user does not exist"
		}
		if a.Passwords = slices.DeleteFunc(a.Passwords, func(hash string) bool { return hash == operand }); symbol == '#' {
			a.Passwords = append(a.Passwords, operand)
		}
	case '~':
		if strings.ContainsAny(operand, `?[\ `) {
			return "* is the only wildcard in a key pattern"
		}
		addRule(a, "~"+operand, func(string) bool { return false })
	case '%':
		if pattern, ok := strings.CutPrefix(operand, "RW~"); ok {
			return modifyBySymbol(a, '~', pattern)
		}
		return "a key pattern cannot be kept to reading or writing; limit the user's commands instead"
	case '+', '-':
		name := strings.ToLower(operand)
		if len(commandsNamed(name)) == 0 && !slices.Contains(absentCategories, name) {
			return "Unknown command or category name in ACL"
		}
		addRule(a, string(symbol)+name, func(rule string) bool {
			return (rule[0] == '+' || rule[0] == '-') && (name == "@all" || rule[1:] == name)
		})
	case '&':
	default:
		return "Syntax error"
	}
	return ""
}

// addRule appends a rule, and drops the earlier ones that it leaves without effect.
func addRule(a *auth.Account, rule string, overrules func(string) bool) {
	a.Rules = append(slices.DeleteFunc(a.Rules, func(old string) bool { return old == "" || old == rule || overrules(old) }), rule)
}

func aclDelUser(c *conn, args [][]byte) {
	if slices.ContainsFunc(args[1:], func(name []byte) bool { return string(name) == defaultUser }) {
		fail("ERR The 'default' user cannot be removed")
	}
	var n int64
	for _, name := range args[1:] {
		if err := c.server.options.Accounts.Remove(string(name)); err == nil {
			c.server.options.Log.Info("account removed", "account", string(name), "by", c.principal.Name)
			n++
		} else if !errors.Is(err, engine.ErrUnknownName) {
			failf("ERR %v", err)
		}
	}
	c.out.Int(n)
}
