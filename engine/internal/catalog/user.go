package catalog

import (
	"math"
	"strconv"

	"github.com/throngdb/throng/engine/internal/dictionary"
)

const (
	// FirstText is the position of the first text ID. An integer ID below it
	// is its own position.
	FirstText = 1 << 32
	// NoPosition stands for a text ID that has never been seen.
	NoPosition = FirstText + dictionary.Missing
)

// IntegerID reads a plain decimal below 2^32: no sign and no leading zero.
func IntegerID[T string | []byte](id T) (uint32, bool) {
	if len(id) == 0 || len(id) > 10 || id[0] == '0' && len(id) > 1 {
		return 0, false
	}
	var n uint64
	for i := range len(id) {
		digit := id[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	return uint32(n), n <= math.MaxUint32
}

// ID returns the ID at a position.
func (c *Catalog) ID(position uint64) string {
	if position < FirstText {
		return strconv.FormatUint(position, 10)
	}
	return c.IDs.Text(uint32(position))
}

// Positions returns each ID's position, or NoPosition.
func (c *Catalog) Positions(ids []string) []uint64 {
	positions, texts := splitIDs(ids)
	return fillTexts(positions, c.IDs.Lookup(texts))
}

// Intern returns each ID's position, and gives one to those that had none.
// That does not make them known.
func (c *Catalog) Intern(ids []string) ([]uint64, error) {
	positions, texts := splitIDs(ids)
	grown, codes, err := c.IDs.Intern(texts)
	if err != nil {
		return nil, err
	}
	c.IDs = grown
	return fillTexts(positions, codes), nil
}

func splitIDs(ids []string) (positions []uint64, texts []string) {
	positions = make([]uint64, len(ids))
	for i, id := range ids {
		if n, ok := IntegerID(id); ok {
			positions[i] = uint64(n)
		} else {
			positions[i], texts = NoPosition, append(texts, id)
		}
	}
	return positions, texts
}

func fillTexts(positions []uint64, codes []uint32) []uint64 {
	for i := 0; len(codes) > 0; i++ {
		if positions[i] == NoPosition {
			positions[i], codes = FirstText+uint64(codes[0]), codes[1:]
		}
	}
	return positions
}
