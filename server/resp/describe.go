package resp

import (
	"fmt"
	"maps"
	"os"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"github.com/throngdb/throng/engine/keys"
)

func info(c *conn, args [][]byte) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	wanted := map[string]bool{"all": len(args) == 0}
	for _, arg := range args {
		wanted[word(arg)] = true
	}
	var keyspace string
	if n := c.countKeys(); n > 0 {
		keyspace = fmt.Sprintf("db0:keys=%d\r\n", n)
	}
	var sections []string
	for _, section := range [...][2]string{
		{"Server", fmt.Sprintf("redis_version:%s\r\nserver_name:throng\r\nredis_mode:standalone\r\narch_bits:64\r\nprocess_id:%d\r\nuptime_in_seconds:%d\r\n",
			redisVersion, os.Getpid(), time.Since(c.server.started)/time.Second)},
		{"Clients", fmt.Sprintf("connected_clients:%d\r\nmaxclients:%d\r\n", len(c.server.clients()), maxClients)},
		{"Memory", fmt.Sprintf("used_memory:%d\r\nmaxmemory_policy:noeviction\r\n", heap[0].Value.Uint64())},
		{"Persistence", "loading:0\r\naof_enabled:1\r\n"},
		{"Replication", "role:master\r\nconnected_slaves:0\r\n"},
		{"Cluster", "cluster_enabled:0\r\n"},
		{"Keyspace", keyspace},
	} {
		if wanted["all"] || wanted["default"] || wanted["everything"] || wanted[strings.ToLower(section[0])] {
			sections = append(sections, "# "+section[0]+"\r\n"+section[1])
		}
	}
	c.out.Document(strings.Join(sections, "\r\n"))
}

// settings are those of Redis that say how this server behaves.
var settings = map[string]string{
	"appendfsync": "always", "appendonly": "yes", "databases": "1", "hll-sparse-max-bytes": "3000",
	"maxclients": fmt.Sprint(maxClients), "maxmemory": "0", "maxmemory-policy": "noeviction",
	"notify-keyspace-events": "", "proto-max-bulk-len": fmt.Sprint(keys.MaxBytes), "save": "", "timeout": "0",
}

func configGet(c *conn, args [][]byte) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(settings)), func(name string) bool {
		return !slices.ContainsFunc(args[1:], func(pattern []byte) bool { return keys.Match(word(pattern), []byte(name)) })
	})
	c.out.Map(len(names))
	for _, name := range names {
		c.out.Text(name)
		c.out.Text(settings[name])
	}
}

func offered(among map[string]*command) (list []*command) {
	for _, name := range slices.Sorted(maps.Keys(among)) {
		if !among[name].is(alien) {
			list = append(list, among[name])
		}
	}
	return list
}

func help(parent string) func(*conn, [][]byte) {
	return func(c *conn, _ [][]byte) {
		subcommands := offered(byName[parent].subcommands)
		c.out.Array(len(subcommands))
		for _, sub := range subcommands {
			c.out.Status(strings.ToUpper(strings.Replace(sub.name, "|", " ", 1)))
		}
	}
}

func commandCount(c *conn, _ [][]byte) { c.out.Int(int64(len(offered(byName)))) }

func commandList(c *conn, _ [][]byte) {
	var names []string
	for _, command := range offered(byName) {
		names = append(names, command.name)
	}
	c.out.Texts(names...)
}

func commandInfo(c *conn, args [][]byte) {
	if len(args) <= 1 {
		c.replyCommands(offered(byName))
		return
	}
	if len(args) > len(commands)*2 {
		fail("ERR there are not that many commands")
	}
	var list []*command
	for _, name := range args[1:] {
		var found *command
		if at := slices.IndexFunc(commands, func(c *command) bool { return c.name == word(name) }); at >= 0 {
			found = commands[at]
		}
		list = append(list, found)
	}
	c.replyCommands(list)
}

func (c *conn) replyCommands(list []*command) {
	statuses := func(prefix string, words []string) {
		c.out.Set(len(words))
		for _, w := range words {
			c.out.Status(prefix + w)
		}
	}
	c.out.Array(len(list))
	for _, command := range list {
		if command == nil {
			c.out.Null()
			continue
		}
		var flags []string
		for _, category := range command.categories() {
			if flag := map[string]string{"read": "readonly", "write": "write", "admin": "admin", "fast": "fast"}[category]; flag != "" {
				flags = append(flags, flag)
			}
		}
		c.out.Array(10)
		c.out.Text(command.name)
		c.out.Int(int64(command.arity))
		statuses("", flags)
		for _, n := range [...]int{command.keys.first, command.keys.last, command.keys.step} {
			c.out.Int(int64(n))
		}
		statuses("@", command.categories())
		c.out.Set(0) // tips
		c.out.Set(0) // key specifications
		c.replyCommands(offered(command.subcommands))
	}
}

func commandGetKeys(c *conn, args [][]byte) {
	r := request{lookUp(args[1:]), args[1:]}
	switch {
	case r.command == unknown:
		fail("ERR Invalid command specified")
	case r.keys == none:
		fail("ERR The command has no key arguments")
	case !r.fitsArity():
		fail("ERR Invalid number of arguments specified for command")
	}
	var names []string
	for name := range r.keyNames() {
		names = append(names, string(name))
	}
	c.out.Texts(names...)
}
