package hll

import (
	"bytes"
	"fmt"
	"math"
	"testing"
)

func sketchOf(first, end int) *Sketch {
	s := New()
	for i := first; i < end; i++ {
		s.Add(fmt.Append(nil, i))
	}
	return s
}

func TestAUnionIsEstimatedWithinThreePercent(t *testing.T) {
	for _, n := range []int{0, 10, 1000, 5000, 100_000} {
		s := sketchOf(0, n*2/3)
		s.Merge(sketchOf(n/3, n))
		if got := s.Count(); math.Abs(float64(got)-float64(n)) > 0.03*float64(n) || !bytes.Equal(s.Bytes(), sketchOf(0, n).Bytes()) {
			t.Errorf("%d elements are estimated at %d, or stored differently when merged", n, got)
		}
	}
}

// FuzzParse checks that whatever is accepted can be added to and stored.
func FuzzParse(f *testing.F) {
	for _, n := range []int{0, 50, 5000} {
		f.Add(sketchOf(0, n).Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse(bytes.Clone(data))
		if err != nil {
			return
		}
		s.Add(data)
		again, err := Parse(bytes.Clone(s.Bytes()))
		if err != nil || again.Count() != s.Count() || again.Add(data) {
			t.Fatalf("the sketch does not survive being stored: %v", err)
		}
	})
}
