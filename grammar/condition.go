package grammar

// Subject is what a comparison tests: a [*Name], an [*Aggregate] or a
// [*Bucket]. The last two are only ever compared with numbers.
type Subject interface {
	Offset() int
	printSubject(p *printer)
}

// Aggregate is a number per user drawn from an event, such as count(purchase).
type Aggregate struct {
	Pos
	Func   Func
	Event  *Name
	Window *Window // nil for all time, and always for CurrentStreak
}

// Func is an aggregate function, spelled as in an expression.
type Func string

// The aggregate functions.
const (
	Count         Func = "count"
	Days          Func = "days"
	Sum           Func = "sum"
	Streak        Func = "streak"
	CurrentStreak Func = "current_streak"
)

// Bucket is bucket('salt'), a user's stable share from 0 to 99.99.
type Bucket struct {
	Pos
	Salt string
}

// Op is a comparison operator in its canonical spelling.
type Op string

// The comparison operators.
const (
	Eq Op = "="
	Ne Op = "!="
	Lt Op = "<"
	Le Op = "<="
	Gt Op = ">"
	Ge Op = ">="
)

// Compare is `subject OP value`.
type Compare struct {
	Pos
	Subject Subject
	Op      Op
	Value   Literal
}

// Between is `subject [NOT] BETWEEN low AND high`, whether the subject turns
// out to be an attribute or an event.
//
// Here and in the other conditions, Negated differs from a [Not] around the
// node: a user without a value passes neither BETWEEN nor NOT BETWEEN.
type Between struct {
	Pos
	Subject   Subject
	Negated   bool
	Low, High Literal
}

// In is `subject [NOT] IN (values)`, with one or more values.
type In struct {
	Pos
	Subject Subject
	Negated bool
	Values  []Literal
}

// Like is `attr [NOT] LIKE 'pattern'`.
type Like struct {
	Pos
	Attr    *Name
	Negated bool
	Pattern string
}

// IsNull is `attr IS [NOT] NULL`.
type IsNull struct {
	Pos
	Attr    *Name
	Negated bool
}

// Within is `name [NOT] WINDOW` for an event or a date attribute. The window
// is never [Range], which parses as [Between].
type Within struct {
	Pos
	Name    *Name
	Negated bool
	Window  Window
}

// Anniversary is `anniversary(attr) [NOT] WINDOW`.
type Anniversary struct {
	Pos
	Attr    *Name
	Negated bool
	Window  Window
}

// LastOrder is `last(event) OP last(other)`.
type LastOrder struct {
	Pos
	Event *Name
	Op    Op
	Other *Name
}

// LastDate is `last(event) OP date`.
type LastDate struct {
	Pos
	Event *Name
	Op    Op
	Date  Date
}

// Near is near(attr, lat, lon, radius unit). The three literals are numbers,
// not yet checked for range.
type Near struct {
	Pos
	Attr             *Name
	Lat, Lon, Radius Literal
	Unit             Unit
}

// Unit is a unit of distance, spelled as in an expression.
type Unit string

// The units of distance.
const (
	Meters     Unit = "m"
	Kilometers Unit = "km"
	Miles      Unit = "mi"
)
