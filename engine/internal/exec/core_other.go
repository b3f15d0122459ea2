//go:build !linux

package exec

func currentCore() int { return 0 }
func giveWay()         {}
func leaveCore(int)    {}
func quietMonitor()    {}
