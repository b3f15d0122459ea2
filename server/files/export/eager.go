package export

import "os"

// eagerBytes is how much is written before the disk is told to start on it.
const eagerBytes = 4 << 20

// eagerFile keeps the disk busy during the export, so that the final sync has
// little left to wait for.
type eagerFile struct {
	file             *os.File
	written, started int64
}

func (f *eagerFile) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	if f.written += int64(n); f.written-f.started >= eagerBytes {
		startWriteback(f.file, f.started, f.written-f.started)
		f.started = f.written
	}
	return n, err
}
