package server

import "strings"

// MaxRequestBytes bounds a request, in any encoding.
const MaxRequestBytes = 64 << 20

// Limits on requests, which docs/limits.md states.
const (
	maxHeaderBytes        = 64 << 10
	maxCallsPerConnection = 1024 // further ones wait in the client
	maxExpressions        = 10_000
	maxMemberships        = 2_000_000 // IDs times expressions, in Contains
)

// replyBudget is what the open-ended parts of one reply may fill. Clients
// refuse a message over 4 MiB unless they are told otherwise.
const replyBudget = 3 << 20

func checkExpressionCount(expressions []string) error {
	if len(expressions) > maxExpressions {
		return invalidf("a call takes at most %d expressions, and this one has %d", maxExpressions, len(expressions))
	}
	return nil
}

// clip shortens text to at most size bytes, marking the cut.
func clip(text string, size int) string {
	const mark = "…"
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size-len(mark)], "") + mark
}

// clipAll keeps the leading texts that fit in size bytes, and at least part of the first.
func clipAll(texts []string, size int) []string {
	left := size
	for i, text := range texts {
		if left -= len(text); left >= 0 {
			continue
		}
		if i == 0 {
			return []string{clip(text, size)}
		}
		return texts[:i]
	}
	return texts
}
