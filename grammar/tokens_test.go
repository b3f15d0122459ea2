package grammar

import "testing"

func TestUnfinished(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "a": false, "a AND": true, "(a OR b": true, "a = 'x''": true, "a >": true, "a # (": false, "a)": false, "a = '('": false,
	} {
		if Unfinished(text) != want {
			t.Errorf("Unfinished(%q) is %v", text, !want)
		}
	}
}

func FuzzTokens(f *testing.F) {
	for _, seed := range []string{"a AND (`b c", "x IN ('it''s', '会", "count(e IN LAST 3 d", "'a''", "@ # \n)),", "\xff\"\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, token := range Tokens(text) {
			if token.Start < end || text[token.Start:token.End()] != token.Text || len(token.Unquoted()) > len(token.Text) {
				t.Fatalf("%q has the token %+v", text, token)
			}
			end = token.End()
		}
		if spot := SpotAfter(text); spot.Start > len(text) || len(spot.Prefix) > len(text)-spot.Start {
			t.Fatalf("%q ends in %+v", text, spot)
		}
		if _, err := Parse(text); err == nil && Unfinished(text) {
			t.Fatalf("%q parses, but is unfinished", text)
		}
	})
}
