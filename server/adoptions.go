package server

import (
	"context"

	"github.com/throngdb/throng/engine"
	"github.com/throngdb/throng/engine/keys"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// keyService implements the calls that tie Redis keys to names.
type keyService struct {
	throngv1.UnimplementedKeyServiceServer
	db *engine.DB
}

func (s *keyService) update(change func(*keys.Tx) error) error {
	var mistake error
	if err := s.db.UpdateKeys(func(tx *keys.Tx) { mistake = change(tx) }); err != nil || mistake == nil {
		return err
	}
	return invalidf("%v", mistake)
}

func (s *keyService) Adopt(_ context.Context, request *throngv1.AdoptRequest) (*throngv1.AdoptResponse, error) {
	a := keys.Adoption{Pattern: request.GetAdoption().GetPattern(), Kind: engine.Tag}
	switch target := request.GetAdoption().GetTarget().(type) {
	case *throngv1.Adoption_Event:
		a.Kind, a.Name = engine.Event, target.Event
	case *throngv1.Adoption_Location:
		a.Kind, a.Name = engine.LocationAttribute, target.Location
	}
	var found int
	err := s.update(func(tx *keys.Tx) (err error) {
		found, err = tx.Adopt(a)
		return err
	})
	return &throngv1.AdoptResponse{Keys: uint64(found)}, err
}

func (s *keyService) Abandon(_ context.Context, request *throngv1.AbandonRequest) (*throngv1.AbandonResponse, error) {
	return new(throngv1.AbandonResponse), s.update(func(tx *keys.Tx) error { return tx.Abandon(request.GetPattern()) })
}

func (s *keyService) ListAdoptions(context.Context, *throngv1.ListAdoptionsRequest) (*throngv1.ListAdoptionsResponse, error) {
	reply := new(throngv1.ListAdoptionsResponse)
	return reply, s.db.ViewKeys(func(tx *keys.Tx) {
		for _, a := range tx.Adoptions() {
			listed := &throngv1.Adoption{Pattern: a.Pattern}
			switch a.Kind {
			case engine.Event:
				listed.Target = &throngv1.Adoption_Event{Event: a.Name}
			case engine.LocationAttribute:
				listed.Target = &throngv1.Adoption_Location{Location: a.Name}
			}
			reply.Adoptions = append(reply.Adoptions, listed)
		}
	})
}
