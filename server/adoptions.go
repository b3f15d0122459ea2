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

// inCluster is update for a pattern for tags.
func (s *keyService) inCluster(ctx context.Context, verb engine.TagVerb, pattern string) (uint64, error) {
	replies, err := s.db.Replica().RunTagCommands(ctx, []engine.TagCommand{{Verb: verb, Key: []byte(pattern)}})
	if err != nil {
		return 0, err
	} else if mistake := replies[0].Refusal; mistake != nil {
		return 0, invalidf("%v", mistake)
	}
	return replies[0].Number, nil
}

func (s *keyService) Adopt(ctx context.Context, request *throngv1.AdoptRequest) (*throngv1.AdoptResponse, error) {
	a := keys.Adoption{Pattern: request.GetAdoption().GetPattern(), Kind: engine.Tag}
	switch target := request.GetAdoption().GetTarget().(type) {
	case *throngv1.Adoption_Event:
		a.Kind, a.Name = engine.Event, target.Event
	case *throngv1.Adoption_Location:
		a.Kind, a.Name = engine.LocationAttribute, target.Location
	}
	if s.db.Replica() != nil && a.Kind == engine.Tag {
		found, err := s.inCluster(ctx, engine.AdoptPattern, a.Pattern)
		return &throngv1.AdoptResponse{Keys: found}, err
	}
	var found int
	err := s.update(func(tx *keys.Tx) (err error) {
		found, err = tx.Adopt(a)
		return err
	})
	return &throngv1.AdoptResponse{Keys: uint64(found)}, err
}

func (s *keyService) Abandon(ctx context.Context, request *throngv1.AbandonRequest) (*throngv1.AbandonResponse, error) {
	if s.db.Replica() != nil {
		_, err := s.inCluster(ctx, engine.AbandonPattern, request.GetPattern())
		return new(throngv1.AbandonResponse), err
	}
	return new(throngv1.AbandonResponse), s.update(func(tx *keys.Tx) error { return tx.Abandon(request.GetPattern()) })
}

func (s *keyService) ListAdoptions(context.Context, *throngv1.ListAdoptionsRequest) (*throngv1.ListAdoptionsResponse, error) {
	reply := new(throngv1.ListAdoptionsResponse)
	for _, a := range s.db.Current().Adoptions() {
		listed := &throngv1.Adoption{Pattern: a.Pattern}
		switch a.Kind {
		case engine.Event:
			listed.Target = &throngv1.Adoption_Event{Event: a.Name}
		case engine.LocationAttribute:
			listed.Target = &throngv1.Adoption_Location{Location: a.Name}
		}
		reply.Adoptions = append(reply.Adoptions, listed)
	}
	return reply, nil
}
