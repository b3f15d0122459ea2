package cli

import (
	"errors"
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
	start, end, depth := 0, len(rest), 0
	for _, t := range grammar.Tokens(rest) {
		if isOption(t) {
			end = t.Start
			break
		}
		if depth += map[string]int{"(": 1, ")": -1}[t.Text]; t.Text == "," && depth == 0 {
			args, start = append(args, s.expand(strings.TrimSpace(rest[start:t.Start]))), t.End()
		}
	}
	if last := strings.TrimSpace(rest[start:end]); last != "" || start > 0 {
		args = append(args, s.expand(last))
	} else if len(args) == c.words && !strings.Contains(rest, "--help") {
		args = append(args, s.last)
		s.notef("For %s:", chart.Fit(oneLine(s.last), 200))
	}
	options, err = splitWords(rest[end:])
	return args, options, err
}

// isOption tells --by and -o from a negative number.
func isOption(t grammar.Token) bool { return t.Class == grammar.Word && t.Text[0] == '-' }

// cutWord takes the first word as a shell would, but knows only quotes.
func cutWord(text string) (word, rest string, _ error) {
	var letters strings.Builder
	var quote rune
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	for at, r := range text {
		switch {
		case quote == 0 && unicode.IsSpace(r):
			return letters.String(), text[at:], nil
		case quote == 0 && (r == '\'' || r == '"' || r == '`'):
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

func splitWords(text string) (words []string, err error) {
	for err == nil && strings.TrimSpace(text) != "" {
		var word string
		word, text, err = cutWord(text)
		words = append(words, word)
	}
	return words, err
}
