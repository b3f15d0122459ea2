package exec

// Reserve keeps one core out of counts until its result is called. A process
// whose cores are all counting notices its sockets only every ten milliseconds.
func (x *Executor) Reserve() (release func()) {
	select {
	case <-x.spare:
		return func() { x.spare <- struct{}{} }
	default:
		return func() {}
	}
}
