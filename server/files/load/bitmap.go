package load

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/files"
)

const (
	// pieceValues is the range of a bitmap that always fits in a message.
	pieceValues = 8 * messageBytes
	// maxWideValues bounds the values from 2^32 up in one file. Each becomes a
	// text ID, and a few bytes of runs can stand for billions of them.
	maxWideValues = 1 << 30
)

func (l *loader) emitBitmap(piece func(*throngv1.TagBitmap)) error {
	for _, tag := range l.everyTag {
		bitmap := &throngv1.TagBitmap{Tag: tag}
		piece(bitmap)
		if err := l.emit(&throngv1.ImportRequest{Part: &throngv1.ImportRequest_TagBitmap{TagBitmap: bitmap}}); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readRedis(in *files.Input, file *FileSummary) error {
	head, err := in.Head(16)
	if err == nil && !l.Table.Raw && (files.CompressionOf(head) != files.Plain || isRoaring(head)) {
		err = errors.New("this starts like gzip, zstd or roaring data; give the file the extension that fits (if it really is a Redis string, use --raw)")
	}
	if err != nil {
		return err
	}
	var last byte
	for offset := 0; ; offset += messageBytes {
		data, err := io.ReadAll(io.LimitReader(in, messageBytes))
		switch {
		case err != nil:
			return err
		case len(data) > 0:
			last = data[len(data)-1]
		case last == '\n' && !l.Table.Raw:
			return errors.New("the last byte may be two users, or the line break that redis-cli adds; remove it with head -c -1, or keep it with --raw")
		default:
			return nil
		}
		if offset >= files.MaxRedisBytes {
			return fmt.Errorf("a Redis string is at most %d MiB long", files.MaxRedisBytes>>20)
		}
		for _, b := range data {
			file.Rows += uint64(bits.OnesCount8(b))
		}
		if err := l.emitBitmap(func(b *throngv1.TagBitmap) {
			b.Bitmap, b.RedisOffset = &throngv1.TagBitmap_Redis{Redis: data}, uint32(offset)
		}); err != nil {
			return err
		}
	}
}

// readRoaring reads the portable format. Its 64-bit form is a count of buckets,
// and for each the upper half of its values and a 32-bit bitmap of the lower.
func (l *loader) readRoaring(ctx context.Context, in *files.Input, file *FileSummary) error {
	head, err := in.Head(16)
	if err != nil {
		return err
	}
	wide, buckets := isWide(head), uint64(1)
	if wide {
		if err := binary.Read(in, binary.LittleEndian, &buckets); err != nil {
			return notRoaring(err)
		}
	}
	for previous := int64(-1); buckets > 0; buckets-- {
		var upper uint32
		if wide {
			if err := binary.Read(in, binary.LittleEndian, &upper); err != nil {
				return notRoaring(err)
			}
		}
		if int64(upper) <= previous {
			return notRoaring(errors.New("its buckets are out of order"))
		}
		previous = int64(upper)
		if err := l.readBucket(ctx, in, upper, file); err != nil {
			return err
		}
	}
	if rest, err := in.Head(1); err != nil || len(rest) == 0 {
		return err
	}
	return notRoaring(errors.New("more bytes follow its end"))
}

// isWide tells the 64-bit form, whose count of buckets could look like the
// cookie that opens the 32-bit form, but is then followed by a real one.
func isWide(head []byte) bool {
	return !cookieAt(head, 0) || hasFirstBucket(head)
}

// isRoaring reports whether bytes start with a cookie and few enough containers to
// be no accident.
func isRoaring(head []byte) bool {
	return cookieAt(head, 0) && head[3] == 0 || hasFirstBucket(head)
}

// hasFirstBucket reports whether a bitmap follows a count of buckets, as in the 64-bit form.
func hasFirstBucket(head []byte) bool {
	return cookieAt(head, 12) && binary.LittleEndian.Uint32(head[4:]) == 0
}

// The cookies that open a 32-bit bitmap.
const withoutRuns, withRuns = 12346, 12347

func cookieAt(head []byte, i int) bool {
	return len(head) >= i+4 && (binary.LittleEndian.Uint32(head[i:]) == withoutRuns || binary.LittleEndian.Uint16(head[i:]) == withRuns)
}

func (l *loader) readBucket(ctx context.Context, in io.Reader, upper uint32, file *FileSummary) error {
	bitmap := roaring.New()
	if _, err := bitmap.ReadFrom(in); err != nil {
		return notRoaring(err)
	}
	if err := bitmap.Validate(); err != nil {
		return notRoaring(err)
	}
	file.Rows += bitmap.GetCardinality()
	if upper == 0 {
		return l.addIntegers(bitmap)
	}
	if file.TextIDs += bitmap.GetCardinality(); file.TextIDs > maxWideValues {
		return fmt.Errorf("the bitmap has more than %d values of 2^32 and over", maxWideValues)
	}
	var texts arena
	var digits []byte
	for lower := range roaring.Values(bitmap) {
		digits = strconv.AppendUint(digits[:0], uint64(upper)<<32|uint64(lower), 10)
		if err := l.addPlain(user{text: texts.keep(digits)}); err != nil {
			return err
		}
		if l.plain.bytes == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

// addIntegers sends a bitmap in pieces, which it takes out of the bitmap.
func (l *loader) addIntegers(bitmap *roaring.Bitmap) error {
	for !bitmap.IsEmpty() {
		piece := bitmap
		if bitmap.GetSerializedSizeInBytes() <= messageBytes {
			bitmap = roaring.New()
		} else {
			start := uint64(bitmap.Minimum())
			end := min(start+pieceValues, 1<<32)
			piece = roaring.New()
			piece.AddRange(start, end)
			piece.And(bitmap)
			piece.RunOptimize()
			bitmap.RemoveRange(start, end)
		}
		data, err := piece.ToBytes()
		if err != nil {
			return err
		}
		if err := l.emitBitmap(func(b *throngv1.TagBitmap) { b.Bitmap = &throngv1.TagBitmap_Roaring{Roaring: data} }); err != nil {
			return err
		}
	}
	return nil
}

func notRoaring(cause error) error {
	return fmt.Errorf("this is not a whole and valid bitmap in roaring's portable format (%s)", cause.Error())
}
