//go:build !linux

package cli

func quietMonitor() {}
