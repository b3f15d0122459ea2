package engine

import (
	"cmp"
	"context"
	"errors"
	"math/big"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/object"
	"github.com/throngdb/throng/engine/internal/sliced"
	"github.com/throngdb/throng/engine/value"
	"github.com/throngdb/throng/grammar"
)

// Profile is what is known of one user. Each list is in the order of its names.
type Profile struct {
	Tags       []string
	Attributes []AttributeValue
	Events     []History
	// Segments is the saved ones that hold the user.
	Segments []string
	Warnings []string
}

// AttributeValue is a user's value, spelled as it was stored.
type AttributeValue struct {
	Name  string
	Kind  Kind
	Value string
}

// History sums up the days on which a user had an event.
type History struct {
	Name        string
	Times, Days uint64
	// Amount is the exact total, as a decimal.
	Amount string
	// FirstDay and LastDay are YYYY-MM-DD, and empty if there is none.
	FirstDay, LastDay string

	lastSecond            uint64
	streak, currentStreak int // the longest run of days, and the one that ends on the last day asked for
}

// user is a known user at one version.
type user struct {
	*Version
	id       string
	position uint64
}

func (v *Version) user(id string) (user, error) {
	if v.catalog.Scope().CountsOnly() {
		return user{}, errorf(ErrDenied, "this tells about a single user, so it needs the right to read IDs")
	} else if err := CheckID(id); err != nil {
		return user{}, err
	}
	v.mustLast()
	u := user{v, id, v.catalog.Positions([]string{id})[0]}
	if !v.catalog.Known.Has(u.position) {
		return user{}, errorf(ErrUnknownName, "no user has the ID %q", id)
	}
	return u, nil
}

func (u user) field(f sliced.Field) (n uint64) {
	for d, digit := range f {
		if digit.Has(u.position) {
			n |= 1 << d
		}
	}
	return n
}

func (u user) cell(a *catalog.Attribute) catalog.Cell {
	return a.Cells(bitmap.Key(u.position), []uint16{uint16(u.position)})[0]
}

func (u user) history(e *catalog.Entry, first, last int) History {
	h, amount := History{Name: e.Name}, new(big.Rat)
	run, previous := 0, 0
	for _, d := range e.Event.Between(first, last) {
		if !d.Users.Has(u.position) {
			continue
		}
		if run++; d.Number != previous+1 {
			run = 1
		}
		previous, h.streak = d.Number, max(h.streak, run)
		h.Days, h.Times = h.Days+1, h.Times+1+u.field(d.Fields[catalog.RepeatsField])
		h.LastDay, h.lastSecond = spellDay(d.Number), u.field(d.Fields[catalog.SecondField])
		h.FirstDay = cmp.Or(h.FirstDay, h.LastDay)
		net := int64(u.field(d.Fields[catalog.GainField]) - u.field(d.Fields[catalog.LossField]))
		amount.Add(amount, value.Number{Mantissa: net, Scale: d.Scale}.Rat())
	}
	if h.Amount = decimal(amount); previous == last {
		h.currentStreak = run
	}
	return h
}

func (u user) isIn(ctx context.Context, q Query) (bool, error) {
	s, err := u.SegmentContext(ctx, q)
	if err != nil {
		return false, err
	}
	found, err := u.db.executor.Contains(ctx, &s.plan, []uint64{u.position})
	return err == nil && found[0], err
}

// Profile looks a user up under every name. Events after the as-of day are left out.
func (v *Version) Profile(ctx context.Context, id, asOf string) (p Profile, err error) {
	defer object.Catch(&err)
	if v.isSpread() {
		return v.profileAcross(ctx, id, asOf)
	}
	u, err := v.user(id)
	day, dayErr := v.day(asOf)
	if err := cmp.Or(err, dayErr); err != nil {
		return p, err
	}
	for e := range v.catalog.Names.After("") {
		switch {
		case ctx.Err() != nil:
			return p, ctx.Err()
		case !e.Users().Has(u.position):
		case e.Kind == Tag:
			p.Tags = append(p.Tags, e.Name)
		case e.Kind.IsAttribute():
			p.Attributes = append(p.Attributes, AttributeValue{e.Name, e.Kind, e.Attribute.Format(u.cell(e.Attribute))})
		case e.Kind == Event:
			if h := u.history(e, earliestDay, day); h.Days > 0 {
				p.Events = append(p.Events, h)
			}
		}
	}
	for e := range v.catalog.Saved.After("") {
		holds, err := u.isIn(ctx, Query{reference(e), spellDay(day)})
		if mistake, ok := errors.AsType[*grammar.Error](err); ok {
			p.Warnings = append(p.Warnings, untested(e, mistake.Message))
		} else if err != nil {
			return p, err
		} else if holds {
			p.Segments = append(p.Segments, e.Name)
		}
	}
	return p, nil
}

func reference(saved *catalog.Entry) string { return "@" + grammar.QuoteName(saved.Name) }

func untested(saved *catalog.Entry, mistake string) string {
	return reference(saved) + " was not tested: " + mistake
}
