package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/RoaringBitmap/roaring/v2"
)

// A draw gives each row a random number that Go and ClickHouse both compute, so
// that they generate the same data without passing it between them.
type draw uint64

// draw returns the same draw for the same seed and name.
func (b *bench) draw(name string) draw {
	d := draw(b.seed)
	for _, letter := range name {
		d = draw(d.at(int(letter)))
	}
	return d
}

// at is ClickHouse's intHash64, under which no two rows have the same number.
func (d draw) at(row int) uint64 {
	x := (uint64(row) + uint64(d)) ^ 0x4cf2d2baae6da887
	x = (x ^ x>>33) * 0xff51afd7ed558ccd
	x = (x ^ x>>33) * 0xc4ceb9fe1a85ec53
	return x ^ x>>33
}

// String is the SQL for at, in a query over numbers().
func (d draw) String() string { return fmt.Sprintf("intHash64(number + %d)", uint64(d)) }

// percent returns the users for whom the draw, modulo 100, is below a share.
func (d draw) percent(users int, share uint64) *roaring.Bitmap {
	words := make([]uint64, (users+63)/64)
	for id := range users {
		below := (d.at(id)%100 - share) >> 63
		words[id/64] |= below << (id % 64)
	}
	return roaring.FromDense(words, false)
}

// writeCSV generates a file that lasts until the next cleanUp.
func (b *bench) writeCSV(header string, rows int, appendRow func(line []byte, row int) []byte) (path string, err error) {
	dir, err := b.tempDir()
	if err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(dir, "rows.csv"))
	if err != nil {
		return "", err
	}
	w := bufio.NewWriterSize(file, 1<<20)
	_, err = w.WriteString(header + "\n")
	for row := 0; row < rows && err == nil; row++ {
		_, err = w.Write(append(appendRow(w.AvailableBuffer(), row), '\n'))
	}
	// Unless it is synced now, a timed command's own sync may have to wait for it.
	return file.Name(), errors.Join(err, w.Flush(), file.Sync(), file.Close())
}
