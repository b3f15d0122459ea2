package dictionary

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/store"
)

// tightOverflow has a budget that a run of one page outgrows.
func tightOverflow(t *testing.T) *object.Overflow {
	s, err := store.Open(t.TempDir(), true)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return object.NewPool(s, 100<<10, 0).NewOverflow()
}

// colliding returns two texts whose hashes agree in the bits that are kept.
func colliding() []string {
	seen := map[uint64]string{}
	for i := 0; ; i++ {
		text := fmt.Sprint("c", i)
		hash := xxhash.Sum64String(text) & hashMask
		if other, ok := seen[hash]; ok {
			return []string{other, text}
		}
		seen[hash] = text
	}
}

func spellingsOf(t *testing.T, d *Dictionary, workers int) (groups [][]uint32) {
	if err := d.Spellings(t.Context(), workers, func(codes []uint32) { groups = append(groups, codes) }); err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(groups, slices.Compare)
	return groups
}

func TestDictionaryAgreesWithAMap(t *testing.T) {
	pair, overflow := colliding(), tightOverflow(t)
	for _, folded := range []bool{false, true} {
		random, d := rand.New(rand.NewPCG(1, 2)), &Dictionary{Folded: folded}
		codes := map[string]uint32{}
		batches := [][]string{pair[:1], {pair[1], pair[0], pair[1], strings.ToUpper(pair[0])}}
		for range 40 {
			batch := make([]string, []int{0, 1, 3, pageTexts, 3000}[random.IntN(5)])
			for i := range batch {
				batch[i] = fmt.Sprint([]string{"é", "É", "e\u0301"}[random.IntN(3)], random.IntN(10_000))
			}
			batches = append(batches, batch)
		}
		for _, batch := range batches {
			before, after := make([]uint32, len(batch)), make([]uint32, len(batch))
			for i, text := range batch {
				if _, ok := codes[text]; !ok {
					codes[text] = uint32(len(codes))
				}
				if before[i], after[i] = codes[text], codes[text]; int(before[i]) >= d.Len() {
					before[i] = Missing
				}
			}
			grown, got, err := d.Intern(batch)
			if random.IntN(2) == 0 {
				grown, got, err = d.InternSpilling(batch, overflow)
			}
			if err != nil || !slices.Equal(got, after) || !slices.Equal(grown.Lookup(batch), after) || !slices.Equal(d.Lookup(batch), before) {
				t.Fatalf("a batch of %d after %d texts has wrong codes, or changed the old dictionary (%v)", len(batch), d.Len(), err)
			}
			d = grown
		}
		alike := map[string][]uint32{}
		for code := range uint32(d.Len()) {
			text := d.Text(code)
			if codes[text] != code {
				t.Fatalf("code %d is %q", code, text)
			}
			plain := strings.Replace(strings.ToLower(text), "e\u0301", "é", 1)
			alike[plain] = append(alike[plain], code)
		}
		for plain, want := range alike {
			if folded && !slices.Equal(d.Alike(plain, plain), want) {
				t.Fatalf("%q is like %v, want %v", plain, d.Alike(plain), want)
			}
		}
		if folded {
			got := spellingsOf(t, d, 1)
			want := slices.DeleteFunc(slices.SortedFunc(maps.Values(alike), slices.Compare), func(codes []uint32) bool { return len(codes) == 1 })
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("found %d groups of spellings, want %d", len(got), len(want))
			}
		}
	}
}

func TestSpellingsOfOneTextMayFillSeveralPages(t *testing.T) {
	spellings := make([]string, 2*pageEntries)
	for i := range spellings {
		spellings[i] = strings.NewReplacer("0", "a", "1", "A").Replace(fmt.Sprintf("%013b", i))
	}
	d, _, err := (&Dictionary{Folded: true}).Intern(append(spellings, "b"))
	if err != nil || len(d.Alike(spellings[0])) != len(spellings) {
		t.Errorf("found %d of %d spellings (%v)", len(d.Alike(spellings[0])), len(spellings), err)
	}
	if groups := spellingsOf(t, d, 1); len(groups) != 1 || len(groups[0]) != len(spellings) {
		t.Errorf("found %d groups, want one of all spellings", len(groups))
	}
	some := []string{spellings[0], "b", spellings[len(spellings)-1]}
	if again, codes, err := d.InternSpilling(some, tightOverflow(t)); err != nil || again != d || !slices.Equal(codes, d.Lookup(some)) {
		t.Errorf("known spellings got the codes %v (%v)", codes, err)
	}
}

func TestSpellingsAcrossRunsAndStretches(t *testing.T) {
	random, d := rand.New(rand.NewPCG(5, 6)), &Dictionary{Folded: true}
	if groups := spellingsOf(t, d, 3); len(groups) > 0 {
		t.Errorf("an empty dictionary has %v", groups)
	}
	for _, size := range []int{3 * stretchTexts, 30_000, 3000, 7} {
		batch := make([]string, size)
		for i := range batch {
			batch[i] = fmt.Sprint([]string{"ab", "Ab", "AB"}[random.IntN(3)], random.IntN(4*stretchTexts))
		}
		d, _, _ = d.Intern(batch)
	}
	alike := map[string][]uint32{}
	for code := range uint32(d.Len()) {
		alike[d.Text(code)[2:]] = append(alike[d.Text(code)[2:]], code)
	}
	want := slices.DeleteFunc(slices.SortedFunc(maps.Values(alike), slices.Compare), func(codes []uint32) bool { return len(codes) == 1 })
	for _, workers := range []int{1, 3} {
		if got := spellingsOf(t, d, workers); len(d.runs) != 4 || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%d workers found %d groups in %d runs, want %d in 4", workers, len(got), len(d.runs), len(want))
		}
	}
}

func TestBeforeComparesWholeTexts(t *testing.T) {
	random, texts := rand.New(rand.NewPCG(7, 8)), make([]string, 5*pageTexts)
	for i := range texts {
		texts[i] = "aaaaaaaa"[:random.IntN(9)]
		for range random.IntN(7) {
			texts[i] += []string{"\x00", "a", "b", "é"}[random.IntN(4)]
		}
	}
	d, codes, _ := new(Dictionary).Intern(texts)
	codes = slices.Compact(slices.Sorted(slices.Values(codes[len(codes)/3:])))
	for _, text := range append(texts[:200], "") {
		want := slices.DeleteFunc(slices.Clone(codes), func(code uint32) bool { return d.Text(code) >= text })
		if got := d.Before(text, slices.Clone(codes)); !slices.Equal(got, want) {
			t.Fatalf("%d texts are before %q, want %d", len(got), text, len(want))
		}
	}
}

func TestPassingSeesEveryTextFolded(t *testing.T) {
	random, texts := rand.New(rand.NewPCG(3, 4)), make([]string, 2*stretchPages*pageTexts+77)
	for i := range texts {
		letters := []rune("@AZ[`az{ Mq\x7f")
		if i/pageTexts%50 == 1 {
			letters = append(letters, 'É', 'İ', '\u0307', 'I', 'Ａ', 'ß')
		}
		for range random.IntN(20) {
			texts[i] += string(letters[random.IntN(len(letters))])
		}
		texts[i] += fmt.Sprint(i)
	}
	d, _, err := new(Dictionary).Intern(texts)
	if err != nil {
		t.Fatal(err)
	}
	wanted, want := map[string]bool{}, []uint32{}
	for code, text := range texts {
		// The accent takes the fold off its quick paths.
		if folded := strings.TrimPrefix(value.Fold("é"+" "+text), "é "); value.Fold(text) != folded {
			t.Fatalf("%q folds to %q, want %q", text, value.Fold(text), folded)
		} else if code%3 == 0 {
			wanted[folded], want = true, append(want, uint32(code))
		}
	}
	if got, err := d.Passing(t.Context(), 3, "", func(text string) bool { return wanted[text] }); err != nil || !slices.Equal(got, want) {
		t.Errorf("%d texts passed, want %d (%v)", len(got), len(want), err)
	}
	for _, needle := range []string{"a", "az", "é", "ss", "i", "@`", "z1", "12345", value.Fold(texts[5000]), value.Fold(texts[len(texts)-1]), strings.Repeat("q", 99)} {
		holds := func(folded string) bool { return strings.Contains(folded, needle) }
		want, _ := d.Passing(t.Context(), 1, "", holds)
		if got, err := d.Passing(t.Context(), 2, needle, holds); err != nil || !slices.Equal(got, want) {
			t.Errorf("%d texts hold %q, want %d (%v)", len(got), needle, len(want), err)
		}
	}
}
