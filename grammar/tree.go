package grammar

// Expr is a node of the syntax tree that stands for a set of users. Every
// implementation is a pointer to a struct of this package.
type Expr interface {
	// Offset is the byte offset in the source at which the node starts.
	Offset() int
	print(p *printer)
}

// Pos is a byte offset in the source. Every node embeds one.
type Pos int

// Offset returns the position in the form that [Errorf] takes.
func (p Pos) Offset() int { return int(p) }

// Name is a tag, an attribute or an event. Text holds no backticks.
type Name struct {
	Pos
	Text string
}

// Not is the known users who are not in X.
type Not struct {
	Pos
	X Expr
}

// And is the users in all of two or more terms. Like [Or] and [Xor], a chain of
// any length is one node, and a parenthesized chain within it is another.
type And struct {
	Pos
	Terms []Expr
}

// Or is the users in any of two or more terms.
type Or struct {
	Pos
	Terms []Expr
}

// Xor is the users in an odd number of two or more terms.
type Xor struct {
	Pos
	Terms []Expr
}

// All is all(): every known user.
type All struct{ Pos }

// Users is users(1, 'a7'). Each ID is as written, so 007 is not 7.
type Users struct {
	Pos
	IDs []string
}

// Segment is @name, a saved segment.
type Segment struct {
	Pos
	Name string
}

// AnyTag is any('interest:*').
type AnyTag struct {
	Pos
	Pattern string
}

// EveryTag is all('consent:*').
type EveryTag struct {
	Pos
	Pattern string
}

// Threshold is atleast(K, ...) or exactly(K, ...), with one or more terms.
type Threshold struct {
	Pos
	Exactly bool
	K       int
	Terms   []Expr
}

// Pattern stands for one term per matching tag. It occurs only directly in
// the Terms of a [Threshold].
type Pattern struct {
	Pos
	Text string
}
