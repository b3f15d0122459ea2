package engine

import (
	"sync"

	"github.com/throngdb/throng/engine/internal/catalog"
)

// zoneRules is the Rules of each time zone that a request may meet, by its name,
// as the node that took the request knows them. It is nil for a request without times.
type zoneRules map[string][]byte

var ownRules sync.Map // from the name of a zone to its Rules on this machine

func (all zoneRules) add(zone catalog.Zone) {
	rules, ok := ownRules.Load(zone.String())
	if !ok {
		rules, _ = ownRules.LoadOrStore(zone.String(), zone.Rules())
	}
	all[zone.String()] = rules.([]byte)
}

// rulesFor leaves out the database's zone, which propose adds.
func rulesFor(changes []Change) (all zoneRules) {
	for _, change := range changes {
		switch change.(type) {
		case Add, *Add, Remove, *Remove:
			continue
		}
		if all == nil {
			all = zoneRules{}
		}
		if set, ok := change.(interface{ zone() (catalog.Zone, error) }); ok {
			zone, _ := set.zone() // It has been checked.
			all.add(zone)
		}
	}
	return all
}

func (s SetTimeZone) zone() (catalog.Zone, error) { return catalog.LoadZone(s.Name) }

// errOtherZone has a request proposed again.
var errOtherZone = errorf(ErrConflict, "the time zone has just changed")

// adoptZones gets the zones of a request ready, before it is applied.
func (r *Replica) adoptZones(all zoneRules) (err error) {
	if name := r.db.Current().TimeZone(); all != nil && name != "UTC" && all[name] == nil {
		return errOtherZone
	}
	for name, rules := range all {
		if zone := r.zones[name]; zone.rules != string(rules) {
			if zone.Zone, err = catalog.ZoneWith(name, rules); err != nil {
				return err
			}
			zone.rules = string(rules)
			r.zones[name] = zone
		}
	}
	return nil
}

// sentZone is a zone as a request has brought it.
type sentZone struct {
	catalog.Zone
	rules string
}

func (r *Replica) zone(name string) catalog.Zone { return r.zones[name].Zone }
