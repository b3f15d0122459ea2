package engine

import (
	"context"
	"errors"
	"iter"
	"math"
	"time"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/exec"
	"github.com/throngdb/throng/engine/internal/plan"
	"github.com/throngdb/throng/engine/internal/wire"
	"github.com/throngdb/throng/engine/value"
)

// Expire has a tag dropped at some time, or never if that is zero. Its name is
// then unknown, so a query that excludes it fails and does not match everybody.
// A tag that a saved segment uses cannot expire.
type Expire struct {
	Tag string
	At  time.Time
}

func (Expire) shrinks() {}

func (e Expire) check() error {
	if !e.At.IsZero() && (e.At.Unix() <= 0 || e.At.Year() > 9999) {
		return errorf(ErrInvalid, "a tag can expire only between 1970 and 9999")
	}
	return CheckName(e.Tag)
}

func (e Expire) encode(w *wire.Writer) {
	w.Uint(expireChange)
	w.Text(e.Tag)
	w.Int(e.At.Unix())
}

func decodeExpire(r *wire.Reader) Expire { return Expire{r.Text(), time.Unix(r.Int(), 0).UTC()} }

func (e Expire) apply(c *catalog.Catalog) error {
	tag, err := findOfKind(c, e.Tag, Tag, false)
	if err != nil {
		return err
	}
	if e.At.IsZero() {
		c.Lifetimes.Delete(tag.Name)
		return nil
	}
	c.Lifetimes.Put(&catalog.Lifetime{Name: tag.Name, Expires: e.At.Unix() * 1000})
	return checkUnused(c, tag, e.Tag, "expire")
}

// Retain has an event keep only today and that many days before it, or every
// day if Days is zero. The parts that an import made of it follow suit.
type Retain struct {
	Event string
	Days  int
}

// MaxRetainedDays is the longest retention period.
const MaxRetainedDays = 36_500

func (Retain) shrinks() {}

func (r Retain) check() error {
	if r.Days < 0 || r.Days > MaxRetainedDays {
		return errorf(ErrInvalid, "an event can be kept for 1 to %d days, or for ever", MaxRetainedDays)
	}
	return CheckName(r.Event)
}

func (r Retain) encode(w *wire.Writer) {
	w.Uint(retainChange)
	w.Text(r.Event)
	w.Int(int64(r.Days))
}

func (r Retain) apply(c *catalog.Catalog) error {
	event, err := findOfKind(c, r.Event, Event, false)
	if err != nil {
		return err
	}
	if c.Lifetimes.Delete(event.Name); r.Days > 0 {
		c.Lifetimes.Put(&catalog.Lifetime{Name: event.Name, Days: r.Days})
	}
	return nil
}

// sweepAt removes what has outlived its lifetime at a clock reading, in Unix
// seconds. The reading is logged, so a replay removes just the same.
type sweepAt int64

func (sweepAt) shrinks() {}

func (s sweepAt) check() error { return s.time().Check() }

func (s sweepAt) time() value.Time { return value.Time{Seconds: int64(s), Form: value.Instant} }

func (s sweepAt) encode(w *wire.Writer) {
	w.Uint(sweepChange)
	w.Int(int64(s))
}

func (s sweepAt) apply(c *catalog.Catalog) (err error) {
	for _, due := range s.due(c, c.WritingZone()) {
		if due.Kind == Tag {
			c.Names.Delete(due.Entry)
			c.Lifetimes.Delete(due.Name)
			continue
		}
		event := *due.Event
		event.Days = append([]*catalog.Day(nil), event.Between(due.firstKept, math.MaxInt)...)
		users := make([]*bitmap.Bitmap, len(event.Days))
		for i, day := range event.Days {
			users[i] = day.Users
		}
		if event.Ever, err = exec.New(1, exec.Planned).Bitmap(context.Background(), plan.Union(users)); err != nil {
			return err
		}
		c.Names.Put(&catalog.Entry{Name: due.Name, Kind: Event, Event: &event})
	}
	return nil
}

// overdue is an expired tag, or an event with days before the first to keep.
type overdue struct {
	*catalog.Entry
	firstKept int
}

func (s sweepAt) due(c *catalog.Catalog, zone catalog.Zone) (all []overdue) {
	hasPeriods := false
	for life := range c.Lifetimes.All() {
		if life.Days > 0 {
			hasPeriods = true
		} else if life.Expires <= int64(s)*1000 {
			if e := c.Names.Exact(life.Name); e != nil && e.Kind == Tag {
				all = append(all, overdue{Entry: e})
			}
		}
	}
	if !hasPeriods {
		return all
	}
	today, _ := zone.Place(s.time())
	for e := range c.Names.After("") {
		if e.Kind != Event || len(e.Event.Days) == 0 {
			continue
		}
		if days := c.RetainedDays(e); days > 0 && e.Event.Days[0].Number < today-days {
			all = append(all, overdue{e, today - days})
		}
	}
	return all
}

// Sweep drops the keys and tags that have expired and the days that events no longer
// keep. An open database does so by itself, once a second.
func (db *DB) Sweep(ctx context.Context) (err error) {
	if db.replica == nil {
		err = db.sweepKeys(ctx)
	}
	if now, c := sweepAt(db.now().Unix()), db.Current().catalog; len(now.due(c, c.Zone)) > 0 {
		_, failure := db.Write(ctx, now)
		err = errors.Join(err, failure)
	}
	return err
}

// Lifetime is a tag's Expires in Unix milliseconds, or an event's Days.
type Lifetime = catalog.Lifetime

// Lifetimes yields those of the names that sort after the given one.
func (v *Version) Lifetimes(after string) iter.Seq[Lifetime] {
	return func(yield func(Lifetime) bool) {
		for life := range v.catalog.Lifetimes.After(after) {
			if !yield(*life) {
				return
			}
		}
	}
}
