package resp

import (
	"slices"
	"strings"

	"github.com/throngdb/throng/engine"
)

// onNames are the commands that need only what every shard has.
var onNames = []string{"exists", "touch", "type", "keys", "scan", "dbsize", "ttl", "pttl", "expiretime", "pexpiretime", "info"}

// runInCluster runs the first requests of a stretch that is about keys. Commands on
// the bits of tags that follow each other go to the shards together.
func (c *conn) runInCluster(replica *engine.Replica) {
	var commands []engine.TagCommand
	for _, r := range c.stretch {
		if c.multi != nil || c.vet(r) != "" {
			break
		}
		command, why := tagCommand(r)
		if why != "" {
			break
		}
		c.announce(r)
		commands = append(commands, command)
	}
	if len(commands) > 0 {
		c.runTagCommands(replica, commands)
		c.ran = len(commands)
		return
	}
	r := c.stretch[0]
	switch c.stretch = c.stretch[:1]; {
	case c.vet(r) != "" || c.modeOf(r) == keyless:
		c.runAll(nil)
	case slices.Contains(onNames, r.name):
		if err := replica.ViewNames(c.server.queries, c.runAll); err != nil {
			c.out.Bytes = c.out.Bytes[:c.mark]
			c.out.Error("ERR " + err.Error())
		}
	default:
		c.endTransaction()
		_, why := tagCommand(r)
		c.out.Error(why)
	}
	c.ran = 1
}

func (c *conn) runTagCommands(replica *engine.Replica, commands []engine.TagCommand) {
	replies, err := replica.RunTagCommands(c.server.queries, commands)
	for i := range commands {
		switch {
		case err != nil:
			c.out.Error("ERR " + err.Error())
		case replies[i].Refusal != nil:
			c.out.Error("ERR " + replies[i].Refusal.Error())
		default:
			c.out.Int(int64(replies[i].Number))
		}
	}
}

// tagCommand reads a request, or returns its error reply.
func tagCommand(r request) (command engine.TagCommand, why string) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			why = string(cause)
		default:
			panic(cause)
		}
	}()
	switch args := r.args[1:]; {
	case r.name == "getbit":
		command = engine.TagCommand{Verb: engine.GetBit, Key: args[0], Offset: bitOffset(args[1], 1)}
	case r.name == "setbit":
		if command = (engine.TagCommand{Verb: engine.ClearBit, Key: args[0], Offset: bitOffset(args[1], 1)}); bitValue(args[2]) {
			command.Verb = engine.SetBit
		}
	case r.name == "bitcount" && len(args) == 1:
		command = engine.TagCommand{Verb: engine.CountBits, Key: args[0]}
	case r.name == "bitcount":
		fail("ERR in a cluster, BITCOUNT takes no range")
	case r.name == "bitop":
		command = engine.TagCommand{Verb: engine.CombineBits, Op: bitOperator(args), Key: args[1], Others: args[2:]}
	case r.name == "del" || r.name == "unlink":
		command = engine.TagCommand{Verb: engine.DeleteKeys, Others: args}
	case r.category == "transaction":
		failf("ERR a cluster cannot run %s, since it has no transactions; nothing that was queued has run", strings.ToUpper(r.name))
	default:
		failf("ERR a cluster cannot run %s, since its only keys are tags, whose bits lie on several machines", strings.ToUpper(r.name))
	}
	return command, ""
}
