package resp

type row struct {
	// name is in lower case, and "client|id" for a subcommand.
	name string
	// arity counts the name too. If negative, it is the least.
	arity int
	keys  keySpan
	mode  mode
	traits
	// category is the one of Redis's ACL categories that no other field implies.
	category string
	run      func(c *conn, args [][]byte)
}

// table lists every command. A subcommand comes after its parent, and its
// arguments start with its own name.
func table() []row {
	return []row{
		{"getbit", 3, one, reads, fast, "bitmap", getBit},
		{"setbit", 4, one, writes, 0, "bitmap", setBit},
		{"bitcount", -2, one, reads, 0, "bitmap", bitCount},
		{"bitpos", -3, one, reads, 0, "bitmap", bitPos},
		{"bitop", -4, afterOne, writes, 0, "bitmap", bitOp},
		{"bitfield", -2, one, writes, 0, "bitmap", bitField(writes)},
		{"bitfield_ro", -2, one, reads, fast, "bitmap", bitField(reads)},

		{"get", 2, one, reads, fast, "string", get},
		{"mget", -2, every, reads, fast, "string", getMany},
		{"strlen", 2, one, reads, fast, "string", strLen},
		{"getrange", 4, one, reads, 0, "string", getRange},
		{"substr", 4, one, reads, 0, "string", getRange},
		{"getdel", 2, one, shrinks, fast, "string", getDel},
		{"getex", -2, one, shrinks, fast, "string", getEx},
		{"getset", 3, one, writes, fast, "string", getSet},
		{"set", -3, one, writes, blind, "string", set},
		{"setnx", 3, one, writes, fast | blind, "string", setMany("setnx", ifAllNew)},
		{"setex", 4, one, writes, blind, "string", setEx("setex", inSeconds)},
		{"psetex", 4, one, writes, blind, "string", setEx("psetex", inMilliseconds)},
		{"mset", -3, alternate, writes, blind, "string", setMany("mset", always)},
		{"msetnx", -3, alternate, writes, blind, "string", setMany("msetnx", ifAllNew)},
		{"append", 3, one, writes, fast | blind, "string", appendTo},
		{"setrange", 4, one, writes, blind, "string", setRange},
		{"incr", 2, one, writes, fast, "string", increase(1)},
		{"incrby", 3, one, writes, fast, "string", increase(1)},
		{"decr", 2, one, writes, fast, "string", increase(-1)},
		{"decrby", 3, one, writes, fast, "string", increase(-1)},
		{"incrbyfloat", 3, one, writes, fast, "string", increaseByFloat},

		{"del", -2, every, shrinks, blind, "keyspace", del},
		{"unlink", -2, every, shrinks, fast | blind, "keyspace", del},
		{"exists", -2, every, reads, fast, "keyspace", exists},
		{"touch", -2, every, reads, fast, "keyspace", exists},
		{"type", 2, one, reads, fast, "keyspace", typeOf},
		{"rename", 3, two, writes, 0, "keyspace", rename(always)},
		{"renamenx", 3, two, writes, fast, "keyspace", rename(ifAllNew)},
		{"keys", 2, none, reads, slow | dangerous, "keyspace", listKeys},
		{"scan", -2, none, reads, slow, "keyspace", scan},
		{"dbsize", 1, none, reads, fast | counts | slow, "keyspace", dbSize},
		{"flushdb", -1, none, shrinks, admin | dangerous, "keyspace", flush},
		{"flushall", -1, none, shrinks, admin | dangerous, "keyspace", flush},
		{"expire", -3, one, shrinks, fast | blind, "keyspace", expire("expire", inSeconds)},
		{"pexpire", -3, one, shrinks, fast | blind, "keyspace", expire("pexpire", inMilliseconds)},
		{"expireat", -3, one, shrinks, fast | blind, "keyspace", expire("expireat", atSecond)},
		{"pexpireat", -3, one, shrinks, fast | blind, "keyspace", expire("pexpireat", atMillisecond)},
		{"persist", 2, one, shrinks, fast | blind, "keyspace", persist},
		{"ttl", 2, one, reads, fast, "keyspace", ttl(inSeconds)},
		{"pttl", 2, one, reads, fast, "keyspace", ttl(inMilliseconds)},
		{"expiretime", 2, one, reads, fast, "keyspace", ttl(atSecond)},
		{"pexpiretime", 2, one, reads, fast, "keyspace", ttl(atMillisecond)},
		{"memory", -2, none, keyless, 0, "", nil},
		{"memory|usage", -3, second, reads, 0, "", memoryUsage},
		{"object", -2, none, keyless, 0, "", nil},
		{"object|encoding", 3, second, reads, 0, "keyspace", objectEncoding},

		{"multi", 1, none, keyless, fast | immediate, "transaction", multi},
		{"exec", 1, none, writes, immediate | unwatches, "transaction", exec},
		{"discard", 1, none, shrinks, fast | immediate | unwatches, "transaction", discard},
		{"watch", -2, every, shrinks, fast | immediate, "transaction", watch},
		{"unwatch", 1, none, shrinks, fast | unwatches, "transaction", unwatch},

		{"pfadd", -2, one, writes, fast | blind, "hyperloglog", pfAdd},
		{"pfcount", -2, every, reads, 0, "hyperloglog", pfCount},
		{"pfmerge", -2, every, writes, 0, "hyperloglog", pfMerge},

		{"geoadd", -5, one, writes, blind, "geo", geoAdd},
		{"geopos", -2, one, reads, 0, "geo", geoPos},
		{"geodist", -4, one, reads, 0, "geo", geoDist},
		{"geohash", -2, one, reads, 0, "geo", geoHash},
		{"geosearch", -7, one, reads, 0, "geo", geoSearch(searchForm{options: true})},
		{"geosearchstore", -8, two, writes, 0, "geo", geoSearch(searchForm{options: true, stores: true})},
		{"georadius", -6, one, writes, stores, "geo", geoSearch(searchForm{stores: true})},
		{"georadius_ro", -6, one, reads, 0, "geo", geoSearch(searchForm{})},
		{"georadiusbymember", -5, one, writes, stores, "geo", geoSearch(searchForm{byMember: true, stores: true})},
		{"georadiusbymember_ro", -5, one, reads, 0, "geo", geoSearch(searchForm{byMember: true})},
		{"zrem", -3, one, shrinks, fast | blind, "sortedset", zRem},
		{"zcard", 2, one, reads, fast, "sortedset", zCard},
		{"zscore", 3, one, reads, fast, "sortedset", zScore},
		{"zrange", -4, one, reads, 0, "sortedset", zRange},

		{"seg.count", 2, none, keyless, slow | unqueued | counts, "segment", segCount},
		{"seg.ids", 4, none, keyless, slow | unqueued, "segment", segIDs},

		{"ping", -1, none, keyless, fast, "connection", ping},
		{"echo", 2, none, keyless, fast, "connection", echo},
		{"quit", -1, none, keyless, fast | public | immediate | slow, "connection", quit},
		{"reset", 1, none, shrinks, fast | public | immediate | unwatches | slow, "connection", reset},
		{"hello", -1, none, keyless, fast | public | secret | slow, "connection", hello},
		{"auth", -2, none, keyless, fast | public | secret | slow, "connection", signIn},
		{"select", 2, none, keyless, fast, "connection", selectDB},
		{"client", -2, none, keyless, 0, "connection", nil},
		{"client|id", 2, none, keyless, 0, "connection", clientID},
		{"client|getname", 2, none, keyless, 0, "connection", clientGetName},
		{"client|setname", 3, none, keyless, 0, "connection", clientSetName},
		{"client|setinfo", 4, none, keyless, 0, "connection", clientSetInfo},
		{"client|info", 2, none, keyless, 0, "connection", clientInfo},
		{"client|list", 2, none, keyless, admin | dangerous, "connection", clientList},
		{"client|help", 2, none, keyless, 0, "connection", help("client")},
		{"command", -1, none, keyless, 0, "connection", commandInfo},
		{"command|info", -2, none, keyless, 0, "connection", commandInfo},
		{"command|count", 2, none, keyless, 0, "connection", commandCount},
		{"command|list", 2, none, keyless, 0, "connection", commandList},
		{"command|getkeys", -3, none, keyless, 0, "connection", commandGetKeys},
		{"command|help", 2, none, keyless, 0, "connection", help("command")},
		{"info", -1, none, reads, counts | dangerous | slow, "", info},
		{"time", 1, none, keyless, fast, "", clock},
		{"config", -2, none, keyless, 0, "", nil},
		{"config|get", -3, none, keyless, admin | dangerous, "", configGet},
		{"config|help", 2, none, keyless, 0, "", help("config")},
		{"monitor", 1, none, keyless, admin | dangerous | slow | unqueued, "", startMonitoring},
		{"function", -2, none, keyless, 0, "", nil},
		{"function|flush", -2, none, keyless, 0, "scripting", functionFlush},
		{"function|help", 2, none, keyless, 0, "scripting", help("function")},
		{"acl", -2, none, keyless, 0, "", nil},
		{"acl|whoami", 2, none, keyless, 0, "", aclWhoAmI},
		{"acl|list", 2, none, keyless, admin | dangerous | secret, "", aclList},
		{"acl|users", 2, none, keyless, admin | dangerous | secret, "", aclUsers},
		{"acl|setuser", -3, none, keyless, admin | dangerous | secret | slow, "", aclSetUser},
		{"acl|deluser", -3, none, keyless, admin | dangerous | secret | slow, "", aclDelUser},
		{"acl|help", 2, none, keyless, 0, "", help("acl")},
		{"memory|help", 2, none, keyless, 0, "", help("memory")},
		{"object|help", 2, none, keyless, 0, "", help("object")},

		{"post", -1, none, keyless, alien, "", nil},
		{"host:", -1, none, keyless, alien, "", nil},
	}
}
