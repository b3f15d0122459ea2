package main

import (
	"fmt"
	"slices"
	"strings"
)

// A sequence is how a peer answers a query: whole-bitmap operations, one at a
// time. Each step is written like the arguments of Redis's BITOP:
//
//	OR x d1 d2; AND x x d3; DIFF count x d4
//
// The destination is a temporary, or "count" for a step whose result is only
// counted, which may overwrite its first operand if that is a temporary. A
// destination can be its own step's first operand, but no later one.
type sequence struct {
	steps []step
	slots int // the audience's tags in order, and then the temporaries
}

type step struct {
	op          operator
	destination int   // a slot, or counted
	operands    []int // two or more slots
}

const counted = -1

// The driver of CRoaring has the same numbers.
type operator int

const (
	and operator = iota
	or
	xor
	diff  // in the first operand and in none of the others
	andOr // in the first operand and in any of the others
)

var operatorNames = []string{"AND", "OR", "XOR", "DIFF", "ANDOR"}

func (a *audience) parseSequence(text string) (sequence, error) {
	var steps []step
	var temporaries []string
	slot := func(name string) int {
		if i := slices.Index(temporaries, name); i >= 0 {
			return len(a.tags) + i
		}
		return a.index(name)
	}
	for line := range strings.SplitSeq(text, ";") {
		words := strings.Fields(line)
		if len(words) < 4 {
			return sequence{}, fmt.Errorf("step %q needs an operator, a destination and two operands", line)
		}
		s := step{op: operator(slices.Index(operatorNames, words[0])), destination: counted}
		for _, name := range words[2:] {
			s.operands = append(s.operands, slot(name))
		}
		if s.op < 0 || slices.Contains(s.operands, -1) {
			return sequence{}, fmt.Errorf("step %q has an unknown operator or operand", line)
		}
		if name := words[1]; name != "count" {
			if !slices.Contains(temporaries, name) {
				temporaries = append(temporaries, name)
			}
			s.destination = slot(name)
		}
		steps = append(steps, s)
	}
	return sequence{steps, len(a.tags) + len(temporaries)}, nil
}

// hasMany reports whether a step with one of the operators has over two operands.
func (s sequence) hasMany(ops ...operator) bool {
	return slices.ContainsFunc(s.steps, func(s step) bool { return len(s.operands) > 2 && slices.Contains(ops, s.op) })
}

// fold makes one answer of several counts, in which a wrong count cannot hide
// behind another as it could in a sum. One count folds to itself, and the
// answers for parts of the ID range add up to the answer for the whole.
func fold(answer, count uint64) uint64 { return answer*1_000_003 + count }
