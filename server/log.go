package server

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/status"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// logFailure reports the failures that are the server's own. The text of any
// other may quote what the caller sent.
func (c *call) logFailure(err error) {
	if reason := Reason(err); reason == ReasonStorage || reason == ReasonDamaged {
		c.server.options.Log.Error("a call failed", "method", c.method.name, "reason", reason, "error", status.Convert(err).Message())
	}
}

func (c *call) logSlow(request any, took time.Duration, err error) {
	attributes := []any{"method", c.method.name, "account", c.caller.Name, "seconds", took.Seconds(), "status", status.Code(err).String()}
	var expressions []string
	if r, ok := request.(interface{ GetExpressions() []string }); ok {
		expressions = r.GetExpressions()
	}
	if r, ok := request.(interface{ GetExpression() string }); ok && r.GetExpression() != "" {
		expressions = []string{r.GetExpression()}
	}
	if len(expressions) > 0 && !hasMistake(c.reply, err) {
		attributes = append(attributes, "expressions", len(expressions))
		if len(expressions) == 1 {
			attributes = append(attributes, "shape", shape(expressions[0]))
		}
	}
	c.server.options.Log.Warn("slow query", attributes...)
}

// hasMistake reports whether an expression was refused. Any word in it might then
// be a stray ID or value.
func hasMistake(reply any, err error) bool {
	batch, _ := reply.(*throngv1.BatchCountResponse)
	return Reason(err) == ReasonExpression || slices.ContainsFunc(batch.GetResults(), func(r *throngv1.CountResult) bool { return r.GetError() != nil })
}

// pieces finds quoted texts and names, comments, and runs of anything else that
// is no operator.
var pieces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("'[^']*'?|\"[^\"]*\"?|`[^`]*`?|#[^\r\n]*|[^\\s(),=<>!&|^~'\"`#]+")
})

// shape returns an expression with ? for all that could be an ID or a value,
// which includes the end of a name such as follows:1234.
func shape(expression string) string {
	const size = 1000
	return pieces().ReplaceAllStringFunc(clip(expression, size), func(piece string) string {
		word := strings.TrimPrefix(piece, "@")
		rest := strings.TrimLeft(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_")
		switch {
		case rest == "":
			return piece
		case rest[0] == ':':
			return strings.TrimSuffix(piece, rest) + ":?"
		}
		return "?"
	})
}
