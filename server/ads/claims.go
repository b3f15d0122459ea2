package ads

// Claims keeps uploads apart that must not reach the same person, such as a
// holdout and the arms beside it. Each address belongs to the side that wrote
// it first. Nil claims allow everything.
type Claims map[digest]uint32

// claim gives a side all of a row's addresses, or none if another side has one
// of them: a platform would find the same person by the address that was left.
func (c Claims) claim(r row, side uint32) bool {
	if c == nil {
		return true
	}
	for _, address := range r {
		if owner, claimed := c[address]; claimed && owner != side {
			return false
		}
	}
	for _, address := range r {
		if !address.missing() {
			c[address] = side
		}
	}
	return true
}
