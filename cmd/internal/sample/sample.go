// Package sample makes up the audience of a shop, the same every time.
package sample

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
)

// Segments are questions that the shop might ask of its audience.
var Segments = []struct{ Title, Expression string }{
	{"Who gets the newsletter?", "member AND (active_7d OR vip) AND NOT unsubscribed"},
	{"Who can be reached on exactly one channel?", "email_ok XOR push_ok"},
	{"Which outdoor fans have never bought?", "(likes:running OR likes:cycling OR likes:camping) AND NOT bought"},
	{"Who left a cart and can get a push message?", "cart_abandoned AND push_ok AND NOT bought_30d"},
	{"Which VIPs are drifting away?", "vip AND NOT active_30d AND NOT unsubscribed"},
}

// tags gives each tag's share of the users inside and outside an earlier tag,
// which makes them overlap as real ones do.
var tags = []struct {
	name, given     string
	inside, outside float64
}{
	{"registered", "", 1, 1},
	{"member", "registered", 0.42, 0},
	{"active_30d", "member", 0.68, 0.21},
	{"active_7d", "active_30d", 0.46, 0},
	{"bought", "member", 0.71, 0.18},
	{"bought_30d", "bought", 0.14, 0},
	{"vip", "bought", 0.02, 0},
	{"cart_abandoned", "active_7d", 0.09, 0},
	{"email_ok", "member", 0.83, 0.37},
	{"push_ok", "active_30d", 0.52, 0.11},
	{"unsubscribed", "active_30d", 0.02, 0.07},
	{"likes:running", "active_30d", 0.12, 0.03},
	{"likes:cycling", "likes:running", 0.31, 0.04},
	{"likes:camping", "likes:cycling", 0.22, 0.02},
	{"beta_tester", "vip", 0.03, 0.0003},
}

// pieceUsers is how many users one message covers.
const pieceUsers = 1 << 22

// Import adds users 0 to users-1 and their tags to a database.
func Import(ctx context.Context, client throngv1.SegmentServiceClient, users uint32) (*throngv1.ImportResponse, error) {
	stream, err := client.Import(ctx)
	if err != nil {
		return nil, err
	}
	if err := send(stream, int64(users)); err != nil && !errors.Is(err, io.EOF) { // after io.EOF, the reply has the cause
		return nil, err
	}
	return stream.CloseAndRecv()
}

func send(stream throngv1.SegmentService_ImportClient, users int64) error {
	random := rand.NewPCG(1, 2)
	for first := int64(0); first == 0 || first < users; first += pieceUsers {
		drawn := map[string][]byte{"": everyone(int(min(users-first, pieceUsers)))}
		for _, tag := range tags {
			drawn[tag.name] = draw(random, drawn[""], drawn[tag.given], tag.inside, tag.outside)
			bitmap := &throngv1.TagBitmap{
				Tag: tag.name, RedisOffset: uint32(first / 8), Bitmap: &throngv1.TagBitmap_Redis{Redis: drawn[tag.name]},
			}
			if err := stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagBitmap{TagBitmap: bitmap}}); err != nil {
				return err
			}
		}
	}
	return stream.Send(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_Commit{Commit: &throngv1.Commit{}}})
}

// everyone returns a Redis string of whole words whose first n bits are set.
func everyone(n int) []byte {
	var bitmap []byte
	for ; n > 0; n -= 64 {
		bitmap = binary.BigEndian.AppendUint64(bitmap, ^(math.MaxUint64 >> n))
	}
	return bitmap
}

// draw picks from all, with one chance for the users in given and another for the rest.
func draw(random *rand.PCG, all, given []byte, inside, outside float64) []byte {
	picked := make([]byte, len(all))
	for i := 0; i < len(all); i += 8 {
		in := binary.BigEndian.Uint64(given[i:])
		word := in&coins(random, inside) | ^in&coins(random, outside)
		binary.BigEndian.PutUint64(picked[i:], word&binary.BigEndian.Uint64(all[i:]))
	}
	return picked
}

// coins returns 64 bits, each set with the given chance. Going up through the
// chance's binary digits, OR with a fair coin shifts in a 1 and AND a 0.
func coins(random *rand.PCG, chance float64) (word uint64) {
	const digits = 12
	if chance == 1 {
		return math.MaxUint64
	}
	fraction := uint(chance * (1 << digits))
	for digit := bits.TrailingZeros(fraction); digit < digits; digit++ {
		if fraction>>digit&1 == 1 {
			word |= random.Uint64()
		} else {
			word &= random.Uint64()
		}
	}
	return word
}
