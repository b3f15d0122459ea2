package exec

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Linux may queue a waking thread behind the one that woke it, because the other
// cores were busy at that instant, and leave it there for longer than a count
// takes. The caller of a count therefore gives way once, and a helper that finds
// itself on the caller's core moves. All of this is advice, so errors are ignored.

func currentCore() int {
	var core uint32
	_, _, _ = unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	return int(core)
}

// giveWay runs any thread that is queued on this core.
func giveWay() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// leaveCore moves the thread if it is on that core, and leaves it free to return.
func leaveCore(core int) {
	if currentCore() != core {
		return
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return
	}
	others := allowed
	others.Clear(core)
	_ = unix.SchedSetaffinity(0, &others)
	_ = unix.SchedSetaffinity(0, &allowed)
}
