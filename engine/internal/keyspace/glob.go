package keyspace

// Match reports whether a key fits a pattern in Redis's syntax: * for any
// bytes, ? for one, [a-z] and [^a-z] for one of a class, and \ before a literal.
func Match[T string | []byte](pattern string, key T) bool {
	p, k := 0, 0
	afterStar, starred := -1, 0 // where to try again with the last star one byte longer
	for k < len(key) {
		if p < len(pattern) && pattern[p] == '*' {
			if p++; p == len(pattern) {
				return true
			}
			afterStar, starred = p, k
		} else if width, ok := matchByte(pattern[p:], key[k]); ok {
			p, k = p+width, k+1
		} else if afterStar >= 0 {
			starred++
			p, k = afterStar, starred
		} else {
			return false
		}
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}

// matchByte tests b against the start of a pattern, and says how long that is.
func matchByte(pattern string, b byte) (width int, ok bool) {
	switch {
	case pattern == "":
		return 0, false
	case pattern[0] == '?':
		return 1, true
	case pattern[0] == '\\' && len(pattern) > 1:
		return 2, pattern[1] == b
	case pattern[0] != '[':
		return 1, pattern[0] == b
	}
	class, negated := pattern[1:], len(pattern) > 1 && pattern[1] == '^'
	if negated {
		class = class[1:]
	}
	for class != "" && class[0] != ']' {
		switch {
		case class[0] == '\\' && len(class) > 1:
			ok, class = ok || class[1] == b, class[2:]
		case len(class) > 2 && class[1] == '-':
			ok, class = ok || min(class[0], class[2]) <= b && b <= max(class[0], class[2]), class[3:]
		default:
			ok, class = ok || class[0] == b, class[1:]
		}
	}
	return len(pattern) - max(0, len(class)-1), ok != negated
}
