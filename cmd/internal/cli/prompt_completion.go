package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reeflective/readline"
	"github.com/rivo/uniseg"
	"github.com/spf13/pflag"

	"github.com/throngdb/throng/cmd/internal/chart"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// hintLines bounds the list of candidates below the prompt.
const hintLines = 4

// completeIn is the Tab key. It inserts what all the candidates start with, and
// lists them if there are several.
func (s *session) completeIn(ctx context.Context, editor *readline.Shell) {
	line, cursor := editor.Line(), editor.Cursor()
	before := string((*line)[:cursor.Pos()])
	o := s.offerAfter(ctx, before)
	if len(o.texts) == 0 {
		return
	}
	shared := o.texts[0]
	for _, text := range o.texts {
		for !strings.HasPrefix(text, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	typed := utf8.RuneCountInString(before[o.start:])
	if len(o.texts) > 1 || o.more {
		editor.Hint.SetTemporary(o.hint(s.screen().Width))
		if o.more || utf8.RuneCountInString(shared) <= typed {
			return
		}
	} else if !strings.HasSuffix(shared, "(") && cursor.Pos() == line.Len() {
		shared += " "
	}
	head := []rune(before[:o.start] + shared)
	line.Set(append(slices.Clone(head), (*line)[cursor.Pos():]...)...)
	cursor.Set(len(head))
}

func (o offer) hint(width int) string {
	lines := []string{""}
	for _, text := range o.texts {
		text = chart.Fit(text, width-5) + "  "
		if uniseg.StringWidth(lines[len(lines)-1]+text) >= width-1 {
			if len(lines) == hintLines {
				o.more = true
				break
			}
			lines = append(lines, "")
		}
		lines[len(lines)-1] += text
	}
	if o.more {
		lines[len(lines)-1] += "…"
	}
	return strings.Join(lines, "\r\n")
}

// offerAfter completes a command, an option, its value or an expression.
func (s *session) offerAfter(ctx context.Context, input string) offer {
	name, rest, isCommand := cutCommand(input)
	if !isCommand {
		if _, _, defines := cutDefinition(input); defines {
			return s.offerExpression(ctx, input, strings.Index(input, ":=")+len(":="))
		}
		return s.offerExpression(ctx, input, 0)
	}
	start := strings.LastIndexAny(input, " \n") + 1
	word, earlier := input[start:], strings.Fields(input[:start])
	var words []string
	c, _ := findDotCommand(name)
	switch {
	case rest == "":
		for _, c := range dotCommands {
			words = append(words, "."+c.name)
		}
	case name == "help":
		for _, c := range dotCommands {
			words = append(words, c.name)
		}
	case strings.HasPrefix(word, "--"):
		cmd, _, _ := new(app).rootCommand().Find([]string{name})
		cmd.NonInheritedFlags().VisitAll(func(flag *pflag.Flag) { words = append(words, "--"+flag.Name) })
	case earlier[len(earlier)-1] == "--period":
		words = periods
	case nameFlags[strings.TrimPrefix(earlier[len(earlier)-1], "--")] != "":
		return offerName(ctx, s.insight, nameFlags[earlier[len(earlier)-1][2:]], word).from(start)
	case len(earlier) == 1 && nameArguments[name] != "":
		return offerName(ctx, s.insight, nameArguments[name], word).from(start)
	case c.words != allWords && len(earlier) > c.words && !slices.ContainsFunc(grammar.Tokens(rest), isOption):
		if c.words > 0 {
			_, rest, _ = cutWord(rest)
		}
		return s.offerExpression(ctx, input, len(input)-len(rest))
	}
	return offer{start: start, texts: starting(words, word)}
}

// offerExpression completes the expression that starts at an offset of the input.
func (s *session) offerExpression(ctx context.Context, input string, start int) offer {
	list := splitList(input[start:])
	start = len(input) - len(list[len(list)-1]) // only the last of them matters
	o := offerFor(ctx, s.insight, input[start:])
	if spot := grammar.SpotAfter(input[start:]); spot.Wants == grammar.WantsCondition {
		var scratch []string
		for _, name := range starting(slices.Sorted(maps.Keys(s.scratch)), spot.Prefix) {
			scratch = append(scratch, grammar.QuoteName(name))
		}
		o.start, o.texts = spot.Start, append(scratch, o.texts...)
	}
	return o.from(start)
}

func starting(words []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !strings.HasPrefix(value.Fold(w), value.Fold(prefix)) })
}
