package main

import (
	"strings"
	"testing"
)

func TestRedisProtocolAgrees(t *testing.T) {
	b := benchWith(t, "redis", redisBitop)
	var out strings.Builder
	b.out = &out
	check(t, redisSuite(t.Context(), b))
	if !strings.Contains(out.String(), "| GETBIT's p99") {
		t.Errorf("the report is not whole:\n%s", &out)
	}
}
