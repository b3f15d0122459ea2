package object

// Throw passes on a failure that Catch caught in another goroutine.
func Throw(err error) { panic(failure{err}) }
