package cli

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/throngdb/throng/cmd/internal/chart"
	"github.com/throngdb/throng/grammar"
)

// cutCommand splits a line that starts with a dot, or a backslash, and a letter.
func cutCommand(line string) (name, rest string, ok bool) {
	line = strings.TrimLeftFunc(line, unicode.IsSpace)
	if line == "" || line[0] != '.' && line[0] != '\\' || len(line) > 1 && !unicode.IsLetter(rune(line[1])) {
		return "", "", false
	}
	end := strings.IndexFunc(line+" ", unicode.IsSpace)
	return line[1:end], line[end:], true
}

// arguments cuts up what follows a command's name. Expressions need no quotes:
// they run up to the first option, with commas between them.
func (s *session) arguments(c dotCommand, rest string) (args, options []string, err error) {
	if c.words == allWords {
		args, err = splitWords(rest)
		for i := 1; i < len(args); i++ {
			if expression, ok := strings.CutPrefix(args[i], "--within="); ok {
				args[i] = "--within=" + s.expand(expression)
			} else if args[i-1] == "--within" {
				args[i] = s.expand(args[i])
			}
		}
		return args, nil, err
	}
	if c.words > 0 && rest != "" && !strings.HasPrefix(rest, "--") {
		word, after, err := cutWord(rest)
		if err != nil {
			return nil, nil, err
		}
		args, rest = []string{word}, after
	}
	end, tokens := len(rest), grammar.Tokens(rest)
	if at := slices.IndexFunc(tokens, isOption); at >= 0 {
		end = tokens[at].Start
	}
	if strings.TrimSpace(rest[:end]) != "" {
		for _, expression := range splitList(rest[:end]) {
			args = append(args, s.expand(strings.TrimSpace(expression)))
		}
	} else if len(args) == c.words && !strings.Contains(rest, "--help") {
		args = append(args, s.last)
		s.notef("For %s:", chart.Fit(oneLine(s.last), 200))
	}
	options, err = splitWords(rest[end:])
	return args, options, err
}

// splitList cuts a text at the commas between expressions.
func splitList(text string) (expressions []string) {
	start, depth := 0, 0
	for _, t := range grammar.Tokens(text) {
		switch {
		case t.Text == "(":
			depth++
		case t.Text == ")":
			depth--
		case t.Text == "," && depth == 0:
			expressions, start = append(expressions, text[start:t.Start]), t.End()
		}
	}
	return append(expressions, text[start:])
}

// splitInputs cuts up a text of several lines, such as a pasted one. A line
// belongs to the input before it if that is unfinished, or if it cannot start one.
func splitInputs(text string) (inputs []string) {
	for line := range strings.SplitSeq(text, "\n") {
		last := len(inputs) - 1
		// A long list is told by its commas, so that it is not read again for each line.
		if last >= 0 && (continues(line) || strings.HasSuffix(inputs[last], ",") || isUnfinished(inputs[last])) {
			inputs[last] += "\n" + line
		} else {
			inputs = append(inputs, line)
		}
	}
	return inputs
}

// isUnfinished reports whether an input stops in the middle of an expression.
func isUnfinished(input string) bool {
	if name, rest, ok := cutCommand(input); ok {
		switch c, _ := findDotCommand(name); c.words {
		case allWords:
			return false
		case 1:
			_, rest, _ = cutWord(rest)
		}
		input = rest
	}
	_, expression, _ := cutDefinition(input)
	return grammar.Unfinished(expression)
}

func continues(line string) bool {
	tokens := grammar.Tokens(line)
	return len(tokens) == 0 || isOption(tokens[0]) || tokens[0].Class == grammar.Logic && !strings.EqualFold(tokens[0].Text, "NOT")
}

// isOption tells --by and -o from a negative number.
func isOption(t grammar.Token) bool { return t.Class == grammar.Word && t.Text[0] == '-' }

// cutWord takes the first word as a shell would, but knows only quotes. One
// that is never closed inside a word, as in o'brien, is part of it.
func cutWord(text string) (word, rest string, _ error) {
	var letters strings.Builder
	var quote rune
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	for at, r := range text {
		switch {
		case quote == 0 && unicode.IsSpace(r):
			return letters.String(), text[at:], nil
		case quote == 0 && strings.ContainsRune("'\"`", r) && (at == 0 || text[at-1] == '=' || closesInWord(text[at:])):
			quote = r
		case r == quote:
			quote = 0
		default:
			letters.WriteRune(r)
		}
	}
	if quote != 0 {
		return "", "", errors.New("a " + string(quote) + " is not closed")
	}
	return letters.String(), "", nil
}

// closesInWord reports whether the quote that starts a text comes again before a space.
func closesInWord(text string) bool { return strings.Contains(strings.Fields(text)[0][1:], text[:1]) }

func splitWords(text string) (words []string, err error) {
	for err == nil && strings.TrimSpace(text) != "" {
		var word string
		word, text, err = cutWord(text)
		words = append(words, word)
	}
	return words, err
}
