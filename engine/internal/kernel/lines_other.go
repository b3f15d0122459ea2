//go:build !amd64

package kernel

type lineWriter struct{}

func (*lineWriter) write(text []byte, start int, data []byte, p *linePattern) int {
	return writeLinesPortable(text, start, data, p)
}
