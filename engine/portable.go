package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"math/bits"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/throngdb/throng/engine/internal/bitmap"
	"github.com/throngdb/throng/engine/internal/catalog"
	"github.com/throngdb/throng/engine/internal/kernel"
	"github.com/throngdb/throng/engine/internal/object"
)

// WriteRedis writes the segment as the string that Redis would hold after a
// SETBIT of each ID. It fails with ErrTextIDs before writing anything.
func (s *Segment) WriteRedis(ctx context.Context, w io.Writer) (err error) {
	defer object.Catch(&err)
	if err := s.RequireIntegers(ctx); err != nil {
		return err
	}
	dense, zeros := new(kernel.Dense), make([]byte, 1<<16)
	written := 0
	write := func(data []byte) {
		_, err = w.Write(data)
		written += len(data)
	}
	stopped := s.blocks(ctx, 0, func(key uint32, b *bitmap.Block) bool {
		for start := int(key) * kernel.BlockBytes; written < start && err == nil; {
			write(zeros[:min(len(zeros), start-written)])
		}
		if b.CopyTo(dense); err == nil {
			write(bytes.TrimRight(dense[:], "\x00"))
		}
		return err == nil
	})
	return cmp.Or(stopped, err)
}

// WriteRoaring writes the segment in roaring's portable 32-bit format. It fails
// with ErrTextIDs before writing anything.
func (s *Segment) WriteRoaring(ctx context.Context, w io.Writer) (err error) {
	defer object.Catch(&err)
	if err := s.RequireIntegers(ctx); err != nil {
		return err
	}
	// The format starts with a table of all containers, so it cannot be streamed.
	all, dense := roaring.New(), new(kernel.Dense)
	words := make([]uint64, kernel.BlockBytes/8)
	err = s.blocks(ctx, 0, func(key uint32, b *bitmap.Block) bool {
		b.CopyTo(dense)
		for i := range words {
			words[i] = bits.Reverse64(binary.BigEndian.Uint64(dense[i*8:]))
		}
		container := roaring.FromDense(words, true)
		container.RunOptimize()
		all.Or(roaring.AddOffset(container, key<<16))
		return true
	})
	if err == nil {
		_, err = all.WriteTo(w)
	}
	return err
}

// AddRedis stages for a tag the set bits of a piece of a Redis string.
func (im *Import) AddRedis(_ context.Context, tag string, byteOffset uint32, data []byte) (err error) {
	defer im.guard(&err)
	defer object.Catch(&err)
	if im.recording != nil {
		return im.record(importStep{Call: redisCall, Tags: []string{tag}, ByteOffset: byteOffset, Data: data})
	}
	if uint64(byteOffset)+uint64(len(data)) > catalog.FirstText/8 {
		return errorf(ErrInvalid, "a Redis string holds at most 512 MiB")
	}
	staged, err := im.tag(tag)
	if err != nil {
		return err
	}
	out, dense := bitmap.NewBuilder(bitmap.AutoLayout), new(kernel.Dense)
	for at := int(byteOffset); len(data) > 0; {
		clear(dense[:])
		n := copy(dense[at%kernel.BlockBytes:], data)
		block := bitmap.DenseBlock(dense, dense.Count())
		out.Add(uint32(at/kernel.BlockBytes), &block)
		at, data = at+n, data[n:]
	}
	im.addBitmap(staged, out.Bitmap())
	return nil
}

// AddRoaring stages for a tag a bitmap in roaring's portable 32-bit format.
func (im *Import) AddRoaring(_ context.Context, tag string, portable []byte) (err error) {
	defer im.guard(&err)
	defer object.Catch(&err)
	if im.recording != nil {
		return im.record(importStep{Call: roaringCall, Tags: []string{tag}, Data: portable})
	}
	source := roaring.New()
	n, err := source.ReadFrom(bytes.NewReader(portable))
	if err == nil {
		err = source.Validate()
	}
	if err != nil {
		return errorf(ErrInvalid, "not a roaring bitmap: %v", err)
	}
	if int(n) < len(portable) {
		return errorf(ErrInvalid, "%d bytes follow the roaring bitmap", len(portable)-int(n))
	}
	staged, err := im.tag(tag)
	if err != nil {
		return err
	}
	out := bitmap.NewBuilder(bitmap.AutoLayout)
	values := make([]uint32, 4096)
	for it := source.ManyIterator(); ; {
		n := it.NextMany(values)
		if n == 0 {
			im.addBitmap(staged, out.Bitmap())
			return nil
		}
		for _, value := range values[:n] {
			out.AddPosition(uint64(value))
		}
	}
}
