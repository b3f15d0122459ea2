package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// knownTag is the tag that peers subtract from for NOT. Throng needs none.
const knownTag = "known"

// An expression is a tag, or an operator over two or more expressions.
type expression struct {
	tag      string
	op       operator
	operands []expression
}

// randomExpression uses each of two or more tags once.
func randomExpression(random *rand.Rand, tags []string) expression {
	if len(tags) == 1 {
		return expression{tag: tags[0]}
	}
	e := expression{op: []operator{and, and, and, or, or, or, diff, diff, xor}[random.IntN(9)]}
	for rest := tags; len(rest) > 0; {
		n := 1 + random.IntN(min(len(rest), (len(tags)+1)/2))
		operand := randomExpression(random, rest[:n])
		// Under AND, a peer's user would write the negation as a difference.
		if e.op == or && random.IntN(10) == 0 {
			operand = expression{op: diff, operands: []expression{{tag: knownTag}, operand}}
		}
		e.operands, rest = append(e.operands, operand), rest[n:]
	}
	return e
}

func (e expression) String() string {
	var terms []string
	for _, operand := range e.operands {
		if operand.tag != "" {
			terms = append(terms, operand.tag)
		} else {
			terms = append(terms, "("+operand.String()+")")
		}
	}
	if terms[0] == knownTag {
		return "NOT " + terms[1]
	}
	return strings.Join(terms, []string{and: " AND ", or: " OR ", xor: " XOR ", diff: " AND NOT "}[e.op])
}

// sequences returns two ways to count the expression: as it stands, and with
// its last operand split off so that the last step builds no result.
func (e expression) sequences() []string {
	ways := []expression{e}
	if last := len(e.operands) - 1; last > 1 {
		ways = append(ways, expression{op: e.op, operands: []expression{{op: e.op, operands: e.operands[:last]}, e.operands[last]}})
	}
	var sequences []string
	for _, way := range ways {
		sequences = append(sequences, strings.Join(way.steps("count", 0), ";"))
	}
	return sequences
}

// steps evaluates the expression bottom up, in the temporaries from free on.
// Where order does not matter a computed operand goes first, to be overwritten.
func (e expression) steps(destination string, free int) []string {
	operands := slices.Clone(e.operands)
	if e.op != diff {
		slices.SortStableFunc(operands, func(x, y expression) int { return len(y.operands) - len(x.operands) })
	} else if operands[0].tag != "" {
		free++ // the destination must not be a later operand
	}
	var steps []string
	words := []string{operatorNames[e.op], destination}
	for _, operand := range operands {
		name := operand.tag
		if name == "" {
			name = fmt.Sprint("x", free)
			steps = append(steps, operand.steps(name, free)...)
			free++
		}
		words = append(words, name)
	}
	return append(steps, strings.Join(words, " "))
}
