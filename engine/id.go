package engine

import (
	"strconv"

	"github.com/throngdb/throng/engine/internal/catalog"
)

// IDs lists users: first the integers, then the texts. As input, a text may be
// any ID, "17" included; integers are only the faster way to give those.
type IDs struct {
	Integers []uint32
	Texts    []string
}

// Len returns how many IDs there are.
func (ids IDs) Len() int { return len(ids.Integers) + len(ids.Texts) }

// Strings returns every ID as text.
func (ids IDs) Strings() []string {
	all := make([]string, 0, ids.Len())
	digits, ends := make([]byte, 0, 10*len(ids.Integers)), make([]int32, len(ids.Integers))
	for i, id := range ids.Integers {
		digits = strconv.AppendUint(digits, uint64(id), 10)
		ends[i] = int32(len(digits))
	}
	joined, start := string(digits), int32(0)
	for _, end := range ends {
		all, start = append(all, joined[start:end]), end
	}
	return append(all, ids.Texts...)
}

// IntegerID reads an ID that is its own position: a decimal below 2^32 with no
// sign and no leading zero.
func IntegerID[T string | []byte](id T) (uint32, bool) { return catalog.IntegerID(id) }

// CheckID accepts 1 to 256 bytes of UTF-8 without control characters.
func CheckID(id string) error { return checkText("ID", id) }

// CheckName accepts the same texts as CheckID.
func CheckName(name string) error { return checkText("name", name) }

func checkText(what, text string) error {
	if err := catalog.CheckText(text); err != nil {
		return errorf(ErrInvalid, "the %s %.40q %v", what, text, err)
	}
	return nil
}

func checkIDs(ids []string) error {
	for _, id := range ids {
		if err := CheckID(id); err != nil {
			return err
		}
	}
	return nil
}
