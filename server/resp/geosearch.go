package resp

import (
	"cmp"
	"slices"

	"github.com/throngdb/throng/engine/keys"
)

// searchForm tells the commands that search an area apart.
type searchForm struct {
	// options says that the area is given as options, as to GEOSEARCH. Otherwise
	// it is a centre, or a member if byMember, and then a radius.
	options, byMember bool
	// stores says that the command may put its result in a key.
	stores bool
}

// search is one such command, read.
type search struct {
	searchForm
	source *keys.Key
	area   keys.Area
	unit   float64
	// from and by are the options that gave the centre and the shape.
	from, by string

	order int // 1 for the nearest first, -1 for the farthest
	count int
	any   bool

	withDistance, withScore, withPoint bool
	target                             *keys.Key
	storeDistance                      bool
}

func geoSearch(form searchForm) func(*conn, [][]byte) {
	return func(c *conn, args [][]byte) {
		s := search{searchForm: form}
		if s.options && s.stores {
			s.target, args = c.tx.Key(args[0]), args[1:]
		}
		s.source, args = c.key(args[0], keys.Places), args[1:]
		switch {
		case s.options:
		case !s.byMember:
			s.area.Centre, args = point(args), s.readRadius(args[2:])
		case s.source.Exists():
			s.centreOn(args[0])
			args = s.readRadius(args[1:])
		default:
			args = args[3:]
		}
		for len(args) > 0 {
			args = s.readOption(c, word(args[0]), args[1:])
		}
		if s.check(c); s.target != nil {
			s.store(c, s.hits())
		} else {
			s.reply(c, s.hits())
		}
	}
}

func (s *search) centreOn(member []byte) {
	score, ok := s.source.Score(member)
	if !ok && s.source.Exists() {
		fail("ERR could not decode requested zset member")
	}
	s.area.Centre = keys.PointOf(score)
}

func (s *search) readRadius(args [][]byte) (rest [][]byte) {
	radius := float(args[0], "ERR need numeric radius")
	if radius < 0 {
		fail("ERR radius cannot be negative")
	}
	s.unit = metresIn(args[1])
	s.area.Radius = radius * s.unit
	return args[2:]
}

func (s *search) readBox(args [][]byte) (rest [][]byte) {
	width, height := float(args[0], "ERR need numeric width"), float(args[1], "ERR need numeric height")
	if width < 0 || height < 0 {
		fail("ERR height or width cannot be negative")
	}
	s.unit = metresIn(args[2])
	s.area.Box, s.area.Width, s.area.Height = true, width*s.unit, height*s.unit
	return args[3:]
}

func (s *search) readOption(c *conn, option string, args [][]byte) (rest [][]byte) {
	// chooses takes an option of GEOSEARCH that has n operands and no rival before it.
	chooses := func(name string, n int, choice *string) bool {
		ok := s.options && option == name && len(args) >= n && cmp.Or(*choice, name) == name
		if ok {
			*choice = name
		}
		return ok
	}
	switch {
	case option == "withdist":
		s.withDistance = true
	case option == "withhash":
		s.withScore = true
	case option == "withcoord":
		s.withPoint = true
	case option == "any":
		s.any = true
	case option == "asc":
		s.order = 1
	case option == "desc":
		s.order = -1
	case option == "count" && len(args) > 0:
		if s.count = int(integer(args[0])); s.count <= 0 {
			fail("ERR COUNT must be > 0")
		}
		return args[1:]
	case option == "storedist" && s.stores && s.options:
		s.storeDistance = true
	case (option == "store" || option == "storedist") && s.stores && !s.options && len(args) > 0:
		s.target, s.storeDistance = c.tx.Key(args[0]), option == "storedist"
		return args[1:]
	case chooses("frommember", 1, &s.from):
		s.centreOn(args[0])
		return args[1:]
	case chooses("fromlonlat", 2, &s.from):
		s.area.Centre = point(args)
		return args[2:]
	case chooses("byradius", 2, &s.by):
		return s.readRadius(args)
	case chooses("bybox", 3, &s.by):
		return s.readBox(args)
	default:
		fail(badSyntax)
	}
	return args
}

// extras returns how many things are told about each member besides its name.
func (s *search) extras() (n int) {
	for _, wanted := range [...]bool{s.withDistance, s.withScore, s.withPoint} {
		if wanted {
			n++
		}
	}
	return n
}

func (s *search) check(c *conn) {
	switch {
	case s.target != nil && s.extras() > 0 && s.options:
		fail("ERR GEOSEARCHSTORE is not compatible with WITHDIST, WITHHASH and WITHCOORD options")
	case s.target != nil && s.extras() > 0:
		fail("ERR STORE option in GEORADIUS is not compatible with WITHDIST, WITHHASH and WITHCOORD options")
	case s.options && s.from == "":
		failf("ERR exactly one of FROMMEMBER or FROMLONLAT can be specified for %s", c.spelling)
	case s.options && s.by == "":
		failf("ERR exactly one of BYRADIUS and BYBOX can be specified for %s", c.spelling)
	case s.any && s.count == 0:
		fail("ERR the ANY argument requires COUNT argument")
	}
}

func (s *search) hits() (hits []keys.Hit) {
	for hit := range s.source.Within(s.area) {
		hit.Distance /= s.unit
		if hits = append(hits, hit); s.any && len(hits) == s.count {
			break
		}
	}
	if order := cmp.Or(s.order, min(s.count, 1)); order != 0 {
		slices.SortStableFunc(hits, func(a, b keys.Hit) int { return order * cmp.Compare(a.Distance, b.Distance) })
	}
	return hits[:min(len(hits), cmp.Or(s.count, len(hits)))]
}

func (s *search) store(c *conn, hits []keys.Hit) {
	if s.target.Exists() {
		s.target.Delete()
	}
	for _, hit := range hits {
		if s.storeDistance {
			hit.Score = hit.Distance
		}
		s.target.Place(hit.Member, hit.Score)
	}
	c.out.Int(int64(len(hits)))
}

func (s *search) reply(c *conn, hits []keys.Hit) {
	c.out.Array(len(hits))
	for _, hit := range hits {
		if s.extras() > 0 {
			c.out.Array(1 + s.extras())
		}
		if c.out.Text(string(hit.Member)); s.withDistance {
			c.replyDistance(hit.Distance)
		}
		if s.withScore {
			c.out.Int(int64(hit.Score))
		}
		if s.withPoint {
			c.replyPoint(hit.Score)
		}
	}
}
