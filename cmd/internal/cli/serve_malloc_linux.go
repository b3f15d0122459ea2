//go:build cgo

package cli

// Where a C compiler is at hand, Pebble takes its buffers from malloc. Left alone,
// glibc keeps the freed ones in an arena for each thread, beyond any budget.

/*
#include <malloc.h>

static void limitArenas(void) {
#ifdef __GLIBC__
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
}
*/
import "C"

func init() { C.limitArenas() }
