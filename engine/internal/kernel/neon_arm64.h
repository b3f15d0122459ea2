#define LINE 64

// EACH_BYTE has 1 in every byte.
#define EACH_BYTE 0x0101010101010101

// RUNNING_COUNTS sets byte i of dst to how many bits bytes 0 to i of word have.
// The register eachByte must hold EACH_BYTE. It overwrites V31.
#define RUNNING_COUNTS(word, eachByte, dst) \
	FMOVD word, F31      \
	VCNT  V31.B8, V31.B8 \
	FMOVD F31, dst       \
	MUL   eachByte, dst
