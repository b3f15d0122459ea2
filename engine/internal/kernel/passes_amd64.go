package kernel

// runInPasses is run for AVX2, which takes the whole block through a part of the
// program at a time: either one packed operand or some dense ones. Between passes,
// the accumulator lies in a block. The result is zero unless it is to be counted.
func runInPasses(steps []Step, size int, counted bool) int {
	if densePass(steps) == len(steps) {
		return runDense(steps, size, counted)
	}
	spare := spareRows.Get().(*[MaxRows + 1]Dense)
	defer spareRows.Put(spare)
	held := Blank
	var room [maxPass + 2]Step
	for at := 0; at < len(steps); {
		first, n := &steps[at], densePass(steps[at:])
		if n == 0 {
			dst := &spare[0]
			if at++; at < len(steps) && steps[at].does(Store) {
				dst, at = (*Dense)(steps[at].operand), at+1
			}
			ahead, length := upcoming(steps, at)
			packedPassAVX2(&dst[0], &held[0], &first.code, size, ahead, min(length, BlockBytes)/(BlockBytes/128))
			held = dst
			continue
		}
		pass := room[:0]
		if !first.does(Load) {
			pass = append(pass, DenseStep(Load, held))
		}
		pass, at = append(pass, steps[at:at+n]...), at+n
		if at == len(steps) {
			return runDense(pass, size, counted)
		}
		if last := &pass[len(pass)-1]; !last.does(Store) && len(pass) > 1 {
			pass = append(pass, DenseStep(Store, &spare[0]))
		}
		if held = (*Dense)(pass[len(pass)-1].operand); len(pass) > 1 {
			runDense(pass, size, false)
		}
	}
	if !counted {
		return 0
	}
	return runDense(append(room[:0], DenseStep(Load, held)), size, true)
}

func runDense(steps []Step, size int, counted bool) int {
	if counted {
		return runAVX2(&steps[0].code, len(steps), size)
	}
	runPartAVX2(&steps[0].code, len(steps), size)
	return 0
}

// does reports whether a step applies op to a dense block.
func (s *Step) does(op Op) bool { return s.code == uint64(op)*2 }

const maxPass = 30

// densePass returns how many of the first steps make a pass. A tile is only four
// lines, and memory delivers those at half its speed when dozens of inputs take turns.
func densePass(steps []Step) int {
	const together, inTurns = 8, 4
	stored, turn := 0, 0
	for i := range steps {
		if steps[i].code&1 == 1 || i == maxPass {
			return i
		}
		if stored += OneIf[int](steps[i].length != 0); stored > together {
			return turn
		} else if stored <= inTurns {
			turn = i + 1
		}
	}
	return len(steps)
}

// upcoming returns the stored block that is read next from a step on, of which there
// must be one. After the last, the steps probably run again on the blocks behind
// theirs. It is only to be prefetched.
func upcoming(steps []Step, at int) (start, length uintptr) {
	for later := uint64(0); ; at++ {
		if at == len(steps) {
			at, later = 0, 1
		}
		if s := &steps[at]; s.length != 0 {
			return uintptr(s.operand) + uintptr(later*s.length), uintptr(s.length)
		}
	}
}
