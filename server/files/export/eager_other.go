//go:build !linux

package export

import "os"

// startWriteback leaves all the work to the final sync.
func startWriteback(*os.File, int64, int64) {}
