package resp

// ConvoyHasRun reports whether any connection has joined the convoy.
func (s *Server) ConvoyHasRun() bool {
	s.convoy.mu.Lock()
	defer s.convoy.mu.Unlock()
	return s.convoy.poller != 0
}
