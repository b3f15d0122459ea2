package kernel

import "golang.org/x/sys/cpu"

func bestSet() int32 {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return portable
	case x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL &&
		x.HasAVX512VBMI2 && x.HasAVX512BITALG && x.HasAVX512VPOPCNTDQ:
		return avx512
	}
	return avx2
}

func run(steps []Step, size int) int {
	switch active.Load() {
	case avx512:
		return runAVX512(&steps[0].code, len(steps), size)
	case avx2:
		return runAVX2(&steps[0].code, len(steps), size)
	}
	return runPortable(steps, size)
}

func pack(p Packed, d *Dense) int {
	if active.Load() == avx512 {
		return packAVX512(&p[0], &d[0])
	}
	return packPortable(p, d)
}

func extract(dst []uint16, d *Dense) int {
	if active.Load() == avx512 {
		return extractAVX512(&dst[0], &d[0])
	}
	return extractPortable(dst, d)
}

func scatter(d *Dense, lists [][]uint16) {
	if active.Load() == portable {
		scatterPortable(d, lists)
		return
	}
	scatterBMI2(&d[0], lists)
}
