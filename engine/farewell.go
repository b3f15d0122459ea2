package engine

import (
	"fmt"
	"slices"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
)

// erasedExits returns the exits that some farewells hold. Each is of a version
// made up for it, so that it is sent like any other.
func (s *Segment) erasedExits(farewells []catalog.Farewell, members *bitmap.Bitmap) (exits []Exit, _ error) {
	for len(farewells) > 0 {
		first := farewells[0]
		values := make([][]string, max(1, len(first.Columns)))
		for ; len(farewells) > 0 && farewells[0].Form == first.Form && slices.Equal(farewells[0].Columns, first.Columns); farewells = farewells[1:] {
			more, err := farewells[0].Open()
			if err != nil {
				return nil, err
			}
			for i := range values {
				values[i] = append(values[i], more[i]...)
			}
		}
		c := catalog.New()
		c.Era = s.version.catalog.Era
		var sources []catalog.Source
		var err error
		if len(first.Columns) == 0 {
			err = withBareUsers(c, s.version.catalog, values[0], members)
		} else {
			sources, err = withStandIns(c, first.Columns, values)
		}
		if err != nil {
			return nil, err
		}
		made := Segment{version: &Version{db: s.version.db, number: s.version.number, catalog: c}, query: s.query, day: s.day}
		exits = append(exits, Exit{&Selection{made.portion(c.Known), sources}, first.Form})
	}
	return exits, nil
}

// withBareUsers fills c with users who have no value for any of the live catalog's
// attributes. One who was let back in, and is a member again, is left out.
func withBareUsers(c, live *catalog.Catalog, ids []string, members *bitmap.Bitmap) error {
	for e := range live.Names.After("") {
		if e.Kind.IsAttribute() {
			c.Names.Put(catalog.NewEntry(e.Name, e.Kind))
		}
	}
	var gone []string
	for i, position := range live.Positions(ids) {
		if !members.Has(position) {
			gone = append(gone, ids[i])
		}
	}
	_, err := meet(c, gone...)
	return err
}

// withStandIns fills c with a made-up user for each row of some columns.
func withStandIns(c *catalog.Catalog, columns []string, values [][]string) (sources []catalog.Source, _ error) {
	ids := make([]string, len(values[0]))
	for i := range ids {
		ids[i] = fmt.Sprint("erased-", i+1)
	}
	positions, err := meet(c, ids...)
	if err != nil {
		return nil, err
	}
	for i, name := range columns {
		a := catalog.NewEntry(name, TextAttribute).Attribute
		texts, codes, err := a.Texts.Intern(values[i])
		if err != nil {
			return nil, err
		}
		revision := a.Revise(texts)
		for row, code := range codes {
			revision.Set(positions[row], catalog.Cell{Main: uint64(code)})
		}
		sources = append(sources, catalog.Source{Name: name, Attribute: revision.Attribute(c.Known)})
	}
	return sources, nil
}

// purgeFarewells has a job purge if it made a feed, which may have been nil, let
// go of a farewell.
func (j *job) purgeFarewells(c *catalog.Catalog, was *catalog.Entry) {
	if was == nil {
		return
	}
	left := 0
	if is := c.Feeds.Exact(was.Name); is != nil {
		left = len(is.Feed.Farewells())
	}
	if left < len(was.Feed.Farewells()) {
		j.purges = ofRecords
	}
}
