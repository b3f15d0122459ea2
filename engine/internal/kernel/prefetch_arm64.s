#include "textflag.h"
#include "neon_arm64.h"

// func prefetchOffsets(data []byte, offsets []uint16, shift uint)
TEXT ·prefetchOffsets(SB), NOSPLIT, $0-56
	MOVD data_base+0(FP), R0
	MOVD offsets_base+24(FP), R1
	MOVD offsets_len+32(FP), R2
	MOVD shift+48(FP), R3
	CBZ  R2, done

offset:
	MOVHU.P 2(R1), R4
	LSR     R3, R4
	ADD     R0, R4
	PRFM    (R4), PLDL1KEEP
	SUB     $1, R2
	CBNZ    R2, offset

done:
	RET

// func prefetchLines(data []byte)
TEXT ·prefetchLines(SB), NOSPLIT, $0-24
	MOVD data_base+0(FP), R0
	MOVD data_len+8(FP), R1
	ADD  R0, R1

line:
	PRFM (R0), PLDL1KEEP
	ADD  $LINE, R0
	CMP  R1, R0
	BLO  line
	RET
