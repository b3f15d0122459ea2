//go:build !linux

package object

func preferHugePages([]byte)       {}
func collapseIntoHugePages([]byte) {}
