package kernel

// Chunk is 2^20 positions, as dense blocks.
type Chunk [16]Dense

// Count returns how many of the places are set. Only the low 20 bits of each matter.
func (c *Chunk) Count(places []uint32) int { return countHeld(c, places) }

func countHeldPortable(c *Chunk, places []uint32) (count int) {
	for _, place := range places {
		count += int(c[int(place>>16)%len(c)][uint16(place)>>3] >> (^place & 7) & 1)
	}
	return count
}
