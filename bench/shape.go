package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine"
)

var shapeTags = numbered("t", 0, 23)

// A shape is a kind of audience, with the tags shapeTags.
type shape struct {
	name  string
	users int
	draw  func(random *rand.Rand, users int) *audience
	stage stager
	// change, if set, writes to both the open database and the audience.
	change func(context.Context, *rand.Rand, *engine.DB, *audience) error
	peers  []string
}

func shapes(users int) []shape {
	both := []string{goRoaring, kelindar}
	return []shape{
		{"clustered", users, eachTag(clustered), stageIntegers, nil, both},
		{"skewed", users, eachTag(skewed), stageIntegers, nil, both},
		{"correlated", users, correlated, stageIntegers, nil, both},
		{"nine-digit IDs", min(users/10, 10_000_000), nineDigit, stageIntegers, nil, []string{goRoaring}},
		{"text IDs", users / 10, eachTag(scattered), stageTexts, nil, both},
		{"fresh writes", users, eachTag(scattered), stageIntegers, writeALittle, both},
		{"small", 10_000, eachTag(scattered), stageIntegers, nil, both},
	}
}

func eachTag(draw func(*rand.Rand, int) *roaring.Bitmap) func(*rand.Rand, int) *audience {
	return func(random *rand.Rand, users int) *audience {
		a := newAudience(users)
		for _, name := range shapeTags {
			a.add(name, draw(random, users))
		}
		return a
	}
}

// between draws a number whose order of magnitude is uniform.
func between(random *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, random.Float64())
}

func anyShare(random *rand.Rand) float64 { return between(random, 0.0005, 0.7) }

func scattered(random *rand.Rand, users int) *roaring.Bitmap {
	return uniform(random, users, anyShare(random))
}

// clustered draws runs of neighbours, like users who signed up together.
func clustered(random *rand.Rand, users int) *roaring.Bitmap {
	tag, share, meanRun := roaring.New(), anyShare(random), between(random, 8, 50_000)
	for end := 0; ; {
		start := end + int(random.ExpFloat64()*meanRun*(1-share)/share)
		if start >= users {
			return tag
		}
		end = min(users, start+1+int(random.ExpFloat64()*meanRun))
		tag.AddRange(uint64(start), uint64(end))
	}
}

// skewed favours the newest users, so one tag goes from empty to well filled.
func skewed(random *rand.Rand, users int) *roaring.Bitmap {
	tag, power := roaring.New(), between(random, 2, 30)
	for range int(anyShare(random) * float64(users) / 2) {
		tag.Add(uint32(users - 1 - int(math.Pow(random.Float64(), power)*float64(users))))
	}
	return tag
}

// correlated makes each tag from an earlier one: a subset, a near copy or a
// disjoint set. Estimates that assume independence are far off for all three.
func correlated(random *rand.Rand, users int) *audience {
	a := newAudience(users)
	a.add(shapeTags[0], uniform(random, users, 0.4))
	for i, name := range shapeTags[1:] {
		parent := a.tags[random.IntN(len(a.tags))].users
		switch i % 3 {
		case 0:
			a.add(name, roaring.And(parent, uniform(random, users, between(random, 0.05, 0.9))))
		case 1:
			a.add(name, roaring.Xor(parent, uniform(random, users, 0.001)))
		default:
			a.add(name, roaring.AndNot(scattered(random, users), parent))
		}
	}
	return a
}

// nineDigit spreads the users thinly over the IDs that have nine digits.
func nineDigit(random *rand.Rand, users int) *audience {
	a, stride := eachTag(scattered)(random, users), 900_000_000/users
	ids := make([]uint32, users)
	for i := range ids {
		ids[i] = uint32(100_000_000 + i*stride + random.IntN(stride))
	}
	a.known = roaring.BitmapOf(ids...)
	for i, t := range a.tags {
		a.tags[i].users = roaring.New()
		for user := range roaring.Values(t.users) {
			a.tags[i].users.Add(ids[user])
		}
	}
	return a
}

// stageTexts gives Throng an e-mail address for each user. The peers keep the
// numbers, as if their caller had a dictionary that cost nothing.
func stageTexts(ctx context.Context, im *engine.Import, a *audience) error {
	stage := func(users *roaring.Bitmap, tags ...string) error {
		return inBatches(users, func(ids []uint32) error {
			texts := make([]string, len(ids))
			for i, id := range ids {
				texts[i] = fmt.Sprintf("user%d@example.com", id)
			}
			return im.Add(ctx, engine.IDs{Texts: texts}, tags...)
		})
	}
	if err := stage(a.known); err != nil {
		return err
	}
	if err := im.Add(ctx, engine.IDs{}, shapeTags...); err != nil { // a tag may be empty
		return err
	}
	for _, t := range a.tags {
		if err := stage(t.users, t.name); err != nil {
			return err
		}
	}
	return nil
}

// writeALittle flips 200 scattered users in every tag, in 20 writes.
func writeALittle(ctx context.Context, random *rand.Rand, db *engine.DB, a *audience) error {
	for range 20 {
		var changes []engine.Change
		for _, t := range a.tags {
			for range 10 {
				id := random.Uint32N(a.known.Maximum() + 1)
				if ids := []string{fmt.Sprint(id)}; t.users.CheckedAdd(id) {
					changes = append(changes, engine.Add{Tag: t.name, IDs: ids})
				} else {
					t.users.Remove(id)
					changes = append(changes, engine.Remove{Tag: t.name, IDs: ids})
				}
			}
		}
		if _, err := db.Write(ctx, changes...); err != nil {
			return err
		}
	}
	return nil
}
