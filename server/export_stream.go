package server

import (
	"bufio"
	"context"
	"io"
	"slices"

	"github.com/throngdb/throng/engine"
	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/ads"
)

const (
	// pieceBytes is the most that one message carries of a bitmap.
	pieceBytes  = 512 << 10
	maxWarnings = 100
)

// exportStream sends the messages of one export.
type exportStream struct {
	stream      throngv1.SegmentService_ExportServer
	encoding    throngv1.Encoding
	columns     []string
	acceptsBits bool
	skipsCount  bool
	form        *ads.Form // set for an audience
	byPriority  bool
	claims      ads.Claims // set if an audience's groups must share no address

	version, count uint64
	warnings       []string // not sent yet
	group          exportGroup
	// header has the group's columns, for a message without rows.
	header  []*throngv1.ExportColumn
	started bool // the group has had a message
}

type exportGroup struct {
	segment, arm uint32
	movement     throngv1.Movement
}

func (e *exportStream) warn(warnings []string) {
	for _, warning := range warnings {
		if len(e.warnings) < maxWarnings && !slices.Contains(e.warnings, warning) {
			e.warnings = append(e.warnings, warning)
		}
	}
}

// sendGroup sees to it that a group has a message, even if send has nothing.
func (e *exportStream) sendGroup(group exportGroup, send func() error) error {
	e.group, e.started = group, false
	if err := send(); err != nil || e.started {
		return err
	}
	return e.send(&throngv1.ExportResponse{Columns: e.header})
}

func (e *exportStream) sendRows(ctx context.Context, selection *engine.Selection) error {
	e.header = nil
	for _, c := range selection.Columns() {
		e.header = append(e.header, &throngv1.ExportColumn{
			Name: c.Name, Kind: throngv1.Kind(c.Kind), IsId: c.IsID,
			Digits: uint32(c.Digits), Decimals: uint32(c.Decimals), HasTimes: c.HasTimes,
		})
	}
	return selection.EachRows(ctx, func(rows engine.Rows) error {
		ids := &throngv1.Ids{Integers: rows.Integers, Texts: rows.Texts}
		if e.encoding <= throngv1.Encoding_ENCODING_STRINGS {
			ids = &throngv1.Ids{Texts: rows.Strings()}
		}
		return e.sendValues(&throngv1.ExportResponse{Ids: ids}, rows.Values)
	})
}

func (e *exportStream) sendCompact(ctx context.Context, users *engine.Segment) error {
	return users.EachCompact(ctx, func(ids engine.IDs) error {
		return e.send(&throngv1.ExportResponse{Ids: &throngv1.Ids{Integers: ids.Integers, Texts: ids.Texts}})
	}, func(bits engine.Bits) error {
		return e.send(&throngv1.ExportResponse{Bits: bits.Data, FirstBit: bits.First})
	})
}

func (e *exportStream) sendValues(message *throngv1.ExportResponse, values [][]string) error {
	for i, column := range e.header {
		column.Values = values[i]
	}
	message.Columns = e.header
	err := e.send(message)
	for _, column := range e.header {
		column.Values = nil
	}
	return err
}

func (e *exportStream) sendBitmap(ctx context.Context, write func(context.Context, io.Writer) error) error {
	buffered := bufio.NewWriterSize(e, pieceBytes)
	if err := write(ctx, buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// Write sends part of a bitmap.
func (e *exportStream) Write(data []byte) (sent int, err error) {
	for piece := range slices.Chunk(data, pieceBytes) {
		if err := e.send(&throngv1.ExportResponse{Data: piece}); err != nil {
			return sent, err
		}
		sent += len(piece)
	}
	return sent, nil
}

// send has marshalled the message by the time it returns, so the engine may
// reuse its contents. A gRPC stats handler would keep them longer; there is none.
func (e *exportStream) send(m *throngv1.ExportResponse) error {
	m.Version, m.Count, m.Warnings = e.version, e.count, e.warnings
	m.Segment, m.Arm, m.Movement = e.group.segment, e.group.arm, e.group.movement
	e.started, e.warnings = true, nil
	return e.stream.Send(m)
}
