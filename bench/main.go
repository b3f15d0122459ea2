// Bench times Throng beside its peers and prints the results as Markdown.
//
//	go run -C bench . [flags] [SUITE...]
//
// With no suite named, it runs them all:
//
//	reference  eight counts over uniform tags, and the memory that the tags take
//	real       pairs and wide unions over public data sets (needs -real DIR)
//	pages      a page of IDs at the start, middle and end of a large segment
//	shapes     random expressions over data that nothing was tuned to
//	planner    the same kinds of expression, beside scanning or probing throughout
//	window     thirty days of an event, through their roll-up
//	breadth    counts, pages, overlaps and writes through every interface, at three sizes
//	features   every kind of condition, and breakdowns, likewise
//	serving    batches, repeated counts, counts under writes, and small calls
//	campaigns  ranges, events, places and e-mail addresses, beside ClickHouse
//	insight    a breakdown and a retention table likewise, and an overlap beside its counts
//	files      whole import and export commands and their peak memory, likewise
//	memory     imports, counts and recovery with more data than the budget (10 GB of disk; see -job)
//	redis      the Redis protocol, beside a Redis that syncs every write
//	cluster    four shards on loopback, beside one server
//
// The default size, 100 million users, takes several GB of memory; try
// -users 1000000 first. -h lists the flags.
//
// # Peers
//
// Go roaring and kelindar/bitmap are linked in. CRoaring (which also needs cc)
// and Redis 8.2 or later come from conda-forge:
//
//	micromamba create -n peers -c conda-forge redis-server croaring
//	micromamba run -n peers go run -C bench .
//
// They are looked for through PATH, CONDA_PREFIX and the prefix of
// redis-server. ClickHouse is npm's chdb, which needs node on PATH:
//
//	npm install --prefix ~/chdb chdb
//	NODE_PATH=~/chdb/node_modules go run -C bench . campaigns files
//
// A peer that is missing or left out is named under each ratio that it would
// have entered.
//
// # Method
//
// Machines are noisy, so the figure to quote is a ratio to a peer in the same
// run, with nothing else running. Each time is a median over the rounds, after
// one round of warm-up. A round runs every query on every contender in turn,
// each on its own copy of the data, and the CPU caches are flushed between
// rounds, so nothing is served from the cache of its own last run. Garbage is
// collected between rounds, off the clock. Every answer is compared with the
// other contenders', and a mismatch ends the run.
//
// Throng gets the text of an expression. It may reuse a plan but never a
// result. Over gRPC it is the real server in another process on loopback TCP,
// as Redis is.
//
// Peers get sequences of whole-bitmap operations, with run optimization,
// in-place operators, reused buffers and a last step that only counts. Every
// plausible sequence is timed, with each of the peer's ways to combine many
// bitmaps, and the best median stands for the peer. The libraries use all
// cores, with one part of the ID range on each. Redis runs commands on one
// core, and gets each sequence as one pipeline, with persistence off.
//
// ClickHouse gets all cores, Memory tables of the narrowest types, and several
// forms of each query, of which the best stands for it. It is timed inside its
// process, so its times leave out start-up. In campaigns and files, a form whose
// times add up to over four seconds gets no further rounds, and files has at most
// five. Peak memory is the resident set, and is measured only on Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

type suite struct {
	name string
	run  func(context.Context, *bench) error
}

var suites = []suite{
	{"reference", referenceSuite},
	{"real", realSuite},
	{"pages", pagesSuite},
	{"shapes", shapesSuite},
	{"planner", plannerSuite},
	{"window", windowSuite},
	{"breadth", breadthSuite},
	{"campaigns", campaignsSuite},
	{"insight", insightSuite},
	{"files", filesSuite},
	{"features", featuresSuite},
	{"serving", servingSuite},
	{"memory", memorySuite},
	{"redis", redisSuite},
	{"cluster", clusterSuite},
}

func main() {
	b := &bench{out: os.Stdout}
	flag.IntVar(&b.users, "users", 100_000_000, "how many users; shapes, places and e-mail addresses take a tenth")
	flag.IntVar(&b.rounds, "rounds", 21, "how many timings each median is taken from")
	flag.IntVar(&b.scale, "scale", 1, "run files without ClickHouse, at the usual size and at this many times it")
	flag.Uint64Var(&b.seed, "seed", 0, "seed of the data and the random expressions (default a fresh one)")
	flag.StringVar(&b.realDir, "real", "", "`directory` of zip files from "+realSource)
	flag.Func("job", "the only `job` of the memory suite to run: "+strings.Join(memoryJobNames(), ", "), func(name string) error {
		if b.memoryJob = name; memoryJobs[name] == nil {
			return errors.New("there is no such job")
		}
		return nil
	})
	flag.Func("without", "`contenders` to leave out, with commas: "+strings.Join(optional(), ","), func(list string) error {
		for key := range strings.SplitSeq(list, ",") {
			if !slices.Contains(optional(), key) {
				return fmt.Errorf("%q is not one of %s", key, strings.Join(optional(), ", "))
			}
			b.without = append(b.without, key)
		}
		return nil
	})
	names, err := parseArguments(os.Args[1:])
	if err == nil && (b.users < 100_000 || b.scale < 1 || b.users > 4_000_000_000/b.scale || b.rounds < 1) {
		err = errors.New("-users must be at least 100000, -users times -scale at most 4000000000, and -rounds and -scale at least 1")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if b.seed == 0 {
		b.seed = 1 + rand.Uint64N(1e9)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = b.run(ctx, names)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// parseArguments returns the suites to run. Flags may stand before or after them.
func parseArguments(args []string) ([]string, error) {
	var all, names []string
	for _, s := range suites {
		all = append(all, s.name)
	}
	for {
		if err := flag.CommandLine.Parse(args); err != nil {
			return nil, err
		}
		if flag.NArg() == 0 {
			break
		}
		if !slices.Contains(all, flag.Arg(0)) {
			return nil, fmt.Errorf("unknown suite %q; the suites are %s", flag.Arg(0), strings.Join(all, ", "))
		}
		names, args = append(names, flag.Arg(0)), flag.Args()[1:]
	}
	if names == nil {
		return all, nil
	}
	return names, nil
}
