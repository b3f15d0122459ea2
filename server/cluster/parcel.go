package cluster

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// parcel is data in the object store. It is cut into objects that are small
// enough to send again, so that a large one survives the loss of a NATS server.
type parcel struct {
	Name string
	Size int64
}

const (
	objectBytes = 4 << 20
	objectTime  = 10 * time.Second
)

func (p parcel) object(offset int64) string { return fmt.Sprint(p.Name, "#", offset/objectBytes) }

func parcelNameOf(object string) string {
	name, _, _ := strings.Cut(object, "#")
	return name
}

func parcelOf(e *entry) (p parcel, err error) {
	err = json.Unmarshal(e.data, &p)
	return p, err
}

// packEntry stores the data of an entry, and returns what stands for it in the log.
func (n *Node) packEntry(ctx context.Context, kind, id string, data io.Reader) ([]byte, error) {
	folder := "entry"
	if kind == voteKind { // Only one replica's gets into the log, so a trim goes by the name.
		folder = id
	}
	p, err := n.pack(ctx, folder+"/"+n.newID(), data)
	if err != nil {
		return nil, err
	}
	return json.Marshal(p)
}

func (n *Node) pack(ctx context.Context, name string, data io.Reader) (parcel, error) {
	p := parcel{Name: name}
	var buffer bytes.Buffer
	for start := time.Now().Round(0); ; {
		buffer.Reset()
		size, err := buffer.ReadFrom(io.LimitReader(data, objectBytes))
		switch {
		case err != nil:
		case time.Since(start) > strayTime/2:
			err = unavailable("storing data in NATS has taken more than %v", strayTime/2)
		case size == 0:
			return p, nil
		default:
			_, err = persist(ctx, n, objectTime, func(ctx context.Context) (*jetstream.ObjectInfo, error) {
				return n.parcels.PutBytes(ctx, p.object(p.Size), buffer.Bytes())
			})
		}
		if p.Size += size; err != nil {
			n.discard(p)
			return p, err
		}
	}
}

// discard deletes a parcel that nothing refers to. What it misses goes with a later trim.
func (n *Node) discard(p parcel) {
	for offset := int64(0); offset < p.Size; offset += objectBytes {
		if n.deleteObject(p.object(offset)) != nil {
			return
		}
	}
}

// deleteObject also purges the note that the store keeps of a deleted object, which
// would keep the file that it is in, with all else that was deleted there.
func (n *Node) deleteObject(name string) error {
	ctx, cancel := context.WithTimeout(n.ctx, objectTime)
	defer cancel()
	if err := n.parcels.Delete(ctx, name); err != nil && !errors.Is(err, jetstream.ErrObjectNotFound) {
		return err
	}
	bucket := n.options.Name + "_parcels"
	stream, err := n.js.Stream(ctx, "OBJ_"+bucket)
	if err != nil {
		return err
	}
	return stream.Purge(ctx, jetstream.WithPurgeSubject("$O."+bucket+".M."+base64.URLEncoding.EncodeToString([]byte(name))))
}

// unpack returns a reader that waits for NATS as long as the node runs. It fails
// with errTrimmed if the parcel is gone.
func (n *Node) unpack(p parcel) io.Reader { return &parcelReader{node: n, parcel: p} }

type parcelReader struct {
	node   *Node
	parcel parcel
	offset int64
	unread []byte
}

func (r *parcelReader) Read(into []byte) (int, error) {
	// A NATS server that is behind says as well that there is no such object.
	const mostDenials = 40
	for denials := 0; len(r.unread) == 0; {
		if r.offset >= r.parcel.Size {
			return 0, io.EOF
		}
		data, err := within(r.node.ctx, objectTime, func(ctx context.Context) ([]byte, error) {
			return r.node.parcels.GetBytes(ctx, r.parcel.object(r.offset))
		})
		if errors.Is(err, jetstream.ErrObjectNotFound) {
			denials++
		}
		switch {
		case err == nil && int64(len(data)) == min(objectBytes, r.parcel.Size-r.offset):
			r.unread, r.offset = data, r.offset+objectBytes
		case denials == mostDenials:
			return 0, fmt.Errorf("cannot read %s: %w", r.parcel.Name, errTrimmed)
		case !r.node.pause(r.node.ctx, retryPause):
			return 0, r.node.Err()
		}
	}
	size := copy(into, r.unread)
	r.unread = r.unread[size:]
	return size, nil
}
