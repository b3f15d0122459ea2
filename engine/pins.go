package engine

import (
	"sync"
	"time"
)

const (
	pinTime = 5 * time.Minute
	// maxPins bounds what abandoned listings can hold on to under steady writes.
	maxPins = 4096
)

// pins keeps the versions that page tokens may still ask for.
type pins struct {
	mu   sync.Mutex
	held map[uint64]*pin
}

type pin struct {
	version *Version
	used    time.Time
	expiry  *time.Timer
}

// hold keeps v for pinTime from now.
func (p *pins) hold(v *Version) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if held := p.held[v.number]; held != nil {
		held.used = time.Now()
		return
	}
	if p.held == nil {
		p.held = map[uint64]*pin{}
	}
	if len(p.held) == maxPins {
		p.dropIdlest()
	}
	v = &Version{db: v.db, number: v.number, catalog: v.catalog.Within(nil)} // without v's plans and scope
	p.held[v.number] = &pin{v, time.Now(), time.AfterFunc(pinTime, func() { p.expire(v.number) })}
}

func (p *pins) expire(number uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if held := p.held[number]; held != nil {
		if left := pinTime - time.Since(held.used); left > 0 {
			held.expiry.Reset(left)
		} else {
			delete(p.held, number)
		}
	}
}

func (p *pins) dropIdlest() {
	var idlest *pin
	for _, held := range p.held {
		if idlest == nil || held.used.Before(idlest.used) {
			idlest = held
		}
	}
	idlest.expiry.Stop()
	delete(p.held, idlest.version.number)
}

func (p *pins) find(number uint64) *Version {
	p.mu.Lock()
	defer p.mu.Unlock()
	if held := p.held[number]; held != nil {
		held.used = time.Now()
		return held.version
	}
	return nil
}

func (p *pins) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, held := range p.held {
		held.expiry.Stop()
	}
	p.held = nil
}
