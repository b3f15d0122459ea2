#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// Both routines turn each byte of WORD into up to eight results. They store all
// eight lanes, and the next byte's results overwrite the ones that mean nothing.
#define OUT    R0
#define SRC    R1
#define END    R2
#define TABLE  R3
#define ONES   R4
#define WORD   R5
#define COUNTS R6
#define BEFORE R7 // byte i has how many results precede those of WORD's byte i
#define PLACE  R8

#define EACH_BYTE_OF_WORD(emit) \
	RUNNING_COUNTS(WORD, ONES, COUNTS) \
	LSL $8, COUNTS, BEFORE             \
	emit(0)                            \
	emit(1)                            \
	emit(2)                            \
	emit(3)                            \
	emit(4)                            \
	emit(5)                            \
	emit(6)                            \
	emit(7)                            \
	LSR $56, COUNTS

// LOOK_UP loads V16 with the table's entry for byte i, and PLACE with where it goes.
#define LOOK_UP(i) \
	UBFX  $(8*i), WORD, $8, R9 \
	FMOVD (TABLE)(R9<<3), F16  \
	UBFX  $(8*i), BEFORE, $8, PLACE

#define COMPRESS(i) \
	LOOK_UP(i)                      \
	FMOVD (8*i)(SRC), F17           \
	VTBL  V16.B8, [V17.B16], V16.B8 \
	FMOVD F16, (OUT)(PLACE)

// LANE_BITS has bit i in byte i.
#define LANE_BITS 0x8040201008040201

// MASK_BITS leaves each byte of x that is not zero with its bit of the mask.
#define MASK_BITS(x) \
	VCMTST x.B16, x.B16, x.B16 \
	VAND   V4.B16, x.B16, x.B16

// func packNEON(packed *byte, dense *Dense, table *[256][8]byte) int
TEXT ·packNEON(SB), NOSPLIT, $0-32
	MOVD packed+0(FP), R10 // the next masks
	MOVD dense+8(FP), SRC
	ADD  $const_packedHeader, R10, R11
	MOVD R11, OUT
	ADD  $const_BlockBytes, SRC, END
	MOVD table+16(FP), TABLE
	MOVD $EACH_BYTE, ONES
	MOVD $LANE_BITS, R9
	VDUP R9, V4.D2

line:
	VLD1   (SRC), [V0.B16, V1.B16, V2.B16, V3.B16]
	MASK_BITS(V0)
	MASK_BITS(V1)
	MASK_BITS(V2)
	MASK_BITS(V3)
	VADDP  V1.B16, V0.B16, V0.B16
	VADDP  V3.B16, V2.B16, V2.B16
	VADDP  V2.B16, V0.B16, V0.B16
	VADDP  V0.B16, V0.B16, V0.B16
	FMOVD  F0, WORD
	MOVD.P WORD, 8(R10)
	EACH_BYTE_OF_WORD(COMPRESS)
	ADD    COUNTS, OUT
	ADD    $LINE, SRC
	CMP    END, SRC
	BLO    line

	SUB  R11, OUT
	MOVD OUT, ret+24(FP)
	RET

// LIST stores byte i's offsets. V0 has its first position in every lane, and V1 has 8.
#define LIST(i) \
	LOOK_UP(i)                   \
	VUADDW V16.B8, V0.H8, V16.H8 \
	VADD   V1.H8, V0.H8, V0.H8   \
	ADD    PLACE<<1, OUT, PLACE  \
	FMOVQ  F16, (PLACE)

// func extractNEON(dst *uint16, dense *Dense, table *[256][8]byte) int
TEXT ·extractNEON(SB), NOSPLIT, $0-32
	MOVD dst+0(FP), OUT
	MOVD dense+8(FP), SRC
	MOVD table+16(FP), TABLE
	MOVD $EACH_BYTE, ONES
	MOVD $8, R9
	VDUP R9, V1.H8
	MOVD ZR, R10 // the word's first position

word:
	MOVD.P 8(SRC), WORD
	CBZ    WORD, next
	VDUP   R10, V0.H8
	EACH_BYTE_OF_WORD(LIST)
	ADD    COUNTS<<1, OUT

next:
	ADD $64, R10
	CMP $const_BlockBits, R10
	BLO word

	MOVD dst+0(FP), R9
	SUB  R9, OUT
	LSR  $1, OUT
	MOVD OUT, ret+24(FP)
	RET
