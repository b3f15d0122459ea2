package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// clickHouseDriver answers each line of SQL. It times itself, so that neither
// Node's start-up nor the pipe costs ClickHouse anything. Its last reply is the
// time that it has spent in all, from loading ClickHouse to closing the database.
const clickHouseDriver = `
const loading = process.hrtime.bigint();
const session = new (require('chdb').Session)(process.argv[1]);
let total = Number(process.hrtime.bigint() - loading);
const timed = work => {
  const start = process.hrtime.bigint(), text = work(), elapsed = Number(process.hrtime.bigint() - start);
  total += elapsed;
  return {text, elapsed};
};
require('readline').createInterface({input: process.stdin})
  .on('line', sql => console.log(JSON.stringify(timed(() => session.query(sql, 'TSV')))))
  .on('close', () => { timed(() => session.close()); console.log(JSON.stringify({elapsed: total})); });`

// A clickHouseSession is ClickHouse embedded in a Node process.
type clickHouseSession struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

// findClickHouse returns no loader, since ClickHouse gets SQL and not sequences.
func findClickHouse(ctx context.Context, _ *bench) (string, loader, error) {
	version, err := exec.CommandContext(ctx, "node", "--print", `require('chdb').query('SELECT version()', 'TSV')`).Output()
	if err != nil {
		return "", nil, fmt.Errorf("node could not load chdb (%w); install it with `npm install --prefix DIR chdb` and set NODE_PATH=DIR/node_modules", err)
	}
	return strings.TrimSpace(string(version)), nil, nil
}

// clickHouseCommand runs statements on a directory in a new process. The cost is
// that of the statements alone or, if whole, also of starting and closing.
func (b *bench) clickHouseCommand(ctx context.Context, dir string, whole bool, statements ...string) (spent cost, _ error) {
	err := b.scope(func() error {
		c, err := b.startClickHouse(ctx, dir)
		if err == nil {
			_, spent.elapsed, err = c.execute(statements...)
		}
		if err != nil {
			return err
		}
		spent.peakMB = peakMB(c.cmd)
		var total struct{ Elapsed time.Duration }
		if err = errors.Join(c.requests.Close(), c.replies.Decode(&total), c.cmd.Wait()); whole {
			spent.elapsed = total.Elapsed
		}
		return err
	})
	return spent, err
}

// freshClickHouse opens an empty database until the next cleanUp.
func (b *bench) freshClickHouse(ctx context.Context) (*clickHouseSession, error) {
	dir, err := b.tempDir()
	if err != nil {
		return nil, err
	}
	return b.startClickHouse(ctx, dir)
}

// startClickHouse opens a directory until the next cleanUp.
func (b *bench) startClickHouse(ctx context.Context, dir string) (*clickHouseSession, error) {
	cmd := exec.CommandContext(ctx, "node", "--eval", clickHouseDriver, dir)
	requests, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := b.start(cmd); err != nil {
		return nil, err
	}
	c := &clickHouseSession{cmd, requests, json.NewDecoder(replies)}
	_, _, err := c.execute("CREATE DATABASE IF NOT EXISTS bench", "USE bench", fmt.Sprint("SET max_threads = ", cores()),
		"SET min_count_to_compile_expression = 0") // so that it compiles during the warm-up
	return c, err
}

// execute returns the last statement's result as TSV, and the time of them all.
func (c *clickHouseSession) execute(statements ...string) (text string, elapsed time.Duration, err error) {
	for _, sql := range statements {
		var reply struct {
			Text    string
			Elapsed time.Duration
		}
		if _, err = fmt.Fprintln(c.requests, strings.ReplaceAll(sql, "\n", " ")); err == nil {
			err = c.replies.Decode(&reply)
		}
		if err != nil {
			return "", 0, fmt.Errorf("running %.200q on ClickHouse: %w", sql, err)
		}
		text, elapsed = reply.Text, elapsed+reply.Elapsed
	}
	return text, elapsed, nil
}

// number runs a query whose result is one number.
func (c *clickHouseSession) number(sql string) (uint64, time.Duration, error) {
	text, elapsed, err := c.execute(sql)
	if err != nil {
		return 0, 0, err
	}
	answer, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
	return answer, elapsed, err
}

// sqlText quotes a string for ClickHouse.
func sqlText(s string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(s) + "'"
}
