package cli

import (
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

// By default gRPC clears a whole MiB for every message over 32 KiB. It takes
// another pool only while the program starts.
func init() {
	if pool, err := mem.NewBinaryTieredBufferPool(8, 12, 14, 15, 16, 17, 18, 19, 20); err == nil {
		experimental.SetDefaultBufferPool(pool)
	}
}
