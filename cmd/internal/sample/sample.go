// Package sample makes up the audience of a shop: the same every time, except
// that its year of events ends on the day it is made.
package sample

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"time"

	"github.com/throngdb/throng/engine/value"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// Segments are questions that the shop might ask of its audience.
var Segments = []struct{ Title, Expression string }{
	{"Who gets the newsletter?", "member AND (active_7d OR email_ok) AND NOT unsubscribed"},
	{"Who likes at least two sports and has never bought?", "atleast(2, 'likes:*') AND NOT purchase"},
	{"Who might upgrade?", "country IN ('DE', 'AT') AND age BETWEEN 30 AND 45 AND plan = 'free'"},
	{"Which regulars have gone quiet?", "count(purchase IN LAST 90 DAYS) >= 3 AND NOT purchase IN LAST 14 DAYS"},
	{"Who left a cart this week and can get a push message?", "cart IN LAST 7 DAYS AND last(cart) > last(purchase) AND push_ok"},
	{"Who has checked in seven days running?", "current_streak(check_in) >= 7"},
	{"Whose birthday is coming up?", "anniversary(birthday) IN NEXT 7 DAYS AND email_ok"},
	{"Which VIPs get the win-back offer, with 10% held out?", "@vip AND NOT purchase IN LAST 30 DAYS AND bucket('win-back') >= 10"},
	{"Who lives within 5 km of the Berlin shop?", "near(home, 52.52, 13.405, 5 km)"},
}

// pieceUsers is how many users one message covers.
const pieceUsers = 1 << 19

// Import adds users 0 to users-1 and all that is known of them to a database
// whose days follow UTC, and saves the segment @vip.
func Import(ctx context.Context, client throngv1.SegmentServiceClient, users uint32, now time.Time) (*throngv1.ImportResponse, error) {
	stream, err := client.Import(ctx)
	if err != nil {
		return nil, err
	}
	today := now.Unix() / value.SecondsPerDay
	if err := send(stream, int64(users), today); err != nil && !errors.Is(err, io.EOF) { // after io.EOF, the reply has the cause
		return nil, err
	}
	imported, err := stream.CloseAndRecv()
	if err != nil {
		return nil, err
	}
	vip := &throngv1.Save{Name: "vip", Expression: "sum(purchase IN LAST 90 DAYS) >= 250"}
	_, err = client.Write(ctx, &throngv1.WriteRequest{Changes: []*throngv1.Change{{Change: &throngv1.Change_Save{Save: vip}}}})
	return imported, err
}

func send(stream throngv1.SegmentService_ImportClient, users, today int64) error {
	source := rand.NewPCG(1, 2)
	for first := int64(0); first < users; first += pieceUsers {
		for _, request := range piece(source, uint32(first), int(min(users-first, pieceUsers)), today) {
			if err := stream.Send(request); err != nil {
				return err
			}
		}
	}
	return stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: &throngv1.Commit{}}})
}

// piece makes up that many users, from the ID first on.
func piece(source *rand.PCG, first uint32, users int, today int64) (requests []*throngv1.ImportRequest) {
	drawn := drawTags(source, users)
	for _, tag := range tags {
		requests = append(requests, &throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagBitmap{TagBitmap: &throngv1.TagBitmap{
			Tag: tag.name, RedisOffset: first / 8, Bitmap: &throngv1.TagBitmap_Redis{Redis: drawn[tag.name]},
		}}})
	}
	random, customers := rand.New(source), members(drawn[customerTag], first)
	return append(requests,
		&throngv1.ImportRequest{Part: &throngv1.ImportRequest_TableRows{TableRows: drawAttributes(random, customers, today)}},
		&throngv1.ImportRequest{Part: &throngv1.ImportRequest_EventRows{EventRows: drawEvents(random, customers, today)}})
}
