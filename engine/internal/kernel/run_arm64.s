#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

// The accumulator is V0 to V15, so every step runs on this many bytes at a time.
#define STRIDE 256

// Inputs are prefetched into L2; with many of them, L1 would overflow.
#define DENSE_AHEAD 2048

#define STEPS  R0
#define END    R1  // just past the last step
#define SIZE   R2
#define AT     R3  // the accumulator's byte offset in the block
#define STEP   R4
#define CODE   R5
#define SRC    R6  // a dense operand's next line, or a packed one's next masks
#define BYTES  R7  // 8 before a packed operand's next byte
#define START  R8  // what BYTES is before any are consumed
#define MASKS  R9
#define COUNTS R10
#define ONES   R11
#define FIRST  R12
#define SECOND R13
#define ZERO   V29
#define TOTAL  V30 // in 16-bit lanes, each of which sees an eighth of the block

// The assembler has no vector BIC, so the last two select between zero and an input.
#define DO_AND(x, acc)     VAND x.B16, acc.B16, acc.B16
#define DO_OR(x, acc)      VORR x.B16, acc.B16, acc.B16
#define DO_XOR(x, acc)     VEOR x.B16, acc.B16, acc.B16
#define DO_AND_NOT(x, acc) VBIT x.B16, ZERO.B16, acc.B16
#define DO_NOT_AND(x, acc) VBSL x.B16, ZERO.B16, acc.B16

// EACH_LINE applies a macro to the accumulator, four registers at a time. Those
// that combine nothing ignore op, and are given NO_OP.
#define EACH_LINE(line, op) \
	line(op, V0, V1, V2, V3)   \
	line(op, V4, V5, V6, V7)   \
	line(op, V8, V9, V10, V11) \
	line(op, V12, V13, V14, V15)

#define LOAD_LINE(op, a, b, c, d) \
	PRFM   DENSE_AHEAD(SRC), PLDL2KEEP \
	VLD1.P LINE(SRC), [a.B16, b.B16, c.B16, d.B16]

#define STORE_LINE(op, a, b, c, d) \
	VST1.P [a.B16, b.B16, c.B16, d.B16], LINE(SRC)

#define DENSE_LINE(op, a, b, c, d) \
	LOAD_LINE(op, V16, V17, V18, V19) \
	op(V16, a)                        \
	op(V17, b)                        \
	op(V18, c)                        \
	op(V19, d)

// EXPAND unpacks the 16 bytes whose masks start at the given bit of MASKS. It
// reads at most 8 bytes before the packed ones, which are in the header, and 8
// after them, which are in the padding.
#define EXPAND(bit, dst) \
	UBFX  $(bit), MASKS, $8, R14   \
	UBFX  $(bit+8), MASKS, $8, R15 \
	UBFX  $(bit), COUNTS, $8, R16  \
	FMOVD (FIRST)(R14<<3), F20     \
	FMOVD (SECOND)(R15<<3), F21    \
	ADD   BYTES, R16               \
	FMOVQ (R16), F22               \
	VZIP1 V21.D2, V20.D2, V20.D2   \
	VTBL  V20.B16, [V22.B16], dst.B16

#define EXPAND_LINE(op, a, b, c, d) \
	MOVD.P 8(SRC), MASKS                \
	RUNNING_COUNTS(MASKS, ONES, COUNTS) \
	EXPAND(0, a)                        \
	EXPAND(16, b)                       \
	EXPAND(32, c)                       \
	EXPAND(48, d)                       \
	ADD    COUNTS>>56, BYTES

#define PACKED_LINE(op, a, b, c, d) \
	EXPAND_LINE(op, V16, V17, V18, V19) \
	op(V16, a)                          \
	op(V17, b)                          \
	op(V18, c)                          \
	op(V19, d)

// TALLY_LINE leaves in a how many bits each byte lane of the four has.
#define TALLY_LINE(op, a, b, c, d) \
	VCNT a.B16, a.B16        \
	VCNT b.B16, b.B16        \
	VCNT c.B16, c.B16        \
	VCNT d.B16, d.B16        \
	SUM_BYTES(a, b, c, d)

#define SUM_BYTES(a, b, c, d) \
	VADD b.B16, a.B16, a.B16 \
	VADD d.B16, c.B16, c.B16 \
	VADD c.B16, a.B16, a.B16

// CASE runs a step if its op is the given one. CODE must hold the op alone.
#define CASE(value, line, op, then, otherwise) \
	CMP $value, CODE    \
	BNE otherwise       \
	EACH_LINE(line, op) \
	B   then            \
otherwise:

// func runNEON(steps *Step, n, size int, tables *byteTables) int
TEXT ·runNEON(SB), NOSPLIT, $0-40
	MOVD steps+0(FP), STEPS
	MOVD n+8(FP), END
	MOVD size+16(FP), SIZE
	MOVD $Step__size, R14
	MADD R14, STEPS, END, END
	MOVD $EACH_BYTE, ONES
	MOVD tables+24(FP), R14
	ADD  $byteTables_expandFirst, R14, FIRST
	ADD  $byteTables_expandSecond, R14, SECOND
	MOVD ZR, AT
	VEOR ZERO.B16, ZERO.B16, ZERO.B16
	VEOR TOTAL.B16, TOTAL.B16, TOTAL.B16

stride:
	MOVD STEPS, STEP

step:
	MOVD Step_code(STEP), R14
	MOVD Step_operand(STEP), SRC
	LSR  $1, R14, CODE
	TBNZ $0, R14, packed

	ADD AT, SRC
	CASE(const_And, DENSE_LINE, DO_AND, next, dense1)
	CASE(const_Load, LOAD_LINE, NO_OP, next, dense2)
	CASE(const_Or, DENSE_LINE, DO_OR, next, dense3)
	CASE(const_Store, STORE_LINE, NO_OP, next, dense4)
	CASE(const_Xor, DENSE_LINE, DO_XOR, next, dense5)
	CASE(const_AndNot, DENSE_LINE, DO_AND_NOT, next, dense6)
	EACH_LINE(DENSE_LINE, DO_NOT_AND)
	B   next

packed:
	// A packed block is read in two places at once, so each stride prefetches
	// its share of the next block instead of reading ahead.
	MOVD Step_length(STEP), R14
	ADD  $const_BlockBytes, AT, R15
	MUL  R15, R14
	ADD  R14>>13, SRC, R14 // divides by BlockBytes
	PRFM (R14), PLDL2KEEP
	PRFM LINE(R14), PLDL2KEEP
	PRFM (2*LINE)(R14), PLDL2KEEP

	ADD  $(const_packedHeader-8), SRC, START
	MOVD Step_consumed(STEP), BYTES
	ADD  START, BYTES
	ADD  AT>>3, SRC
	CASE(const_And, PACKED_LINE, DO_AND, consumed, packed1)
	CASE(const_Load, EXPAND_LINE, NO_OP, consumed, packed2)
	CASE(const_Or, PACKED_LINE, DO_OR, consumed, packed3)
	CASE(const_Xor, PACKED_LINE, DO_XOR, consumed, packed4)
	CASE(const_AndNot, PACKED_LINE, DO_AND_NOT, consumed, packed5)
	EACH_LINE(PACKED_LINE, DO_NOT_AND)

consumed:
	SUB  START, BYTES
	MOVD BYTES, Step_consumed(STEP)

next:
	ADD $Step__size, STEP
	CMP END, STEP
	BLO step

	// A program starts with a load, so counting may overwrite the accumulator.
	EACH_LINE(TALLY_LINE, NO_OP)
	SUM_BYTES(V0, V4, V8, V12)
	VUADDW  V0.B8, TOTAL.H8, TOTAL.H8
	VUADDW2 V0.B16, TOTAL.H8, TOTAL.H8
	ADD     $STRIDE, AT
	CMP     SIZE, AT
	BLO     stride

	VUADDLV TOTAL.H8, V0
	VMOV    V0.S[0], R0
	MOVD    R0, ret+32(FP)
	RET
