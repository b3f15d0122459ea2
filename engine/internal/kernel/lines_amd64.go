package kernel

import (
	"encoding/binary"
	"sync"
)

// lineWriter says, for each byte of a vector of lines, where it comes from. The
// generator in gen/ relies on its layout.
type lineWriter struct {
	// column is the byte's place in its line.
	column [64]byte
	// A digit is the four bits at shift, of the byte at source in a list of
	// packedDigits. For the other bytes, mask is zero.
	source, shift, mask [64]byte
	width               int
}

// packedDigits has four bits for each digit of the numbers in a myriad.
var packedDigits = sync.OnceValue(func() *[myriad + 64]uint16 {
	table := new([myriad + 64]uint16)
	for n := range uint16(myriad) {
		table[n] = n/1000 | n/100%10<<4 | n/10%10<<8 | n%10<<12
	}
	return table
})

func (w *lineWriter) write(text []byte, start int, data []byte, p *linePattern) int {
	switch active.Load() {
	case portable:
		return writeLinesPortable(text, start, data, p)
	case avx2:
		var last [8]byte
		copy(last[:], data[len(data)&^7:])
		return linesBMI2(&text[0], &data[0], len(data)&^7, binary.LittleEndian.Uint64(last[:]), &fourDigits()[start], &p.text[0], p.digitsAt, p.width)
	}
	if w.width != p.width {
		w.layOut(p)
	}
	var last [4]byte
	copy(last[:], data[len(data)&^3:])
	return linesAVX512(&text[0], &data[0], len(data)&^3, binary.LittleEndian.Uint32(last[:]),
		&packedDigits()[start], &p.text[0], &w.column[0], 64/p.width, p.width)
}

func (w *lineWriter) layOut(p *linePattern) {
	*w = lineWriter{width: p.width}
	for i, line, column := 0, 0, 0; i < len(w.column); i++ {
		w.column[i] = byte(column)
		if digit := column - p.digitsAt; digit >= 0 && digit < 4 {
			w.source[i], w.shift[i], w.mask[i] = byte(2*line+digit/2), byte(i%8*8+digit%2*4), 0xf
		}
		if column++; column == p.width {
			line, column = line+1, 0
		}
	}
}
