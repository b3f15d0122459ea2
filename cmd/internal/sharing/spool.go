package sharing

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"
)

// spooledStream keeps a call's requests in a file until its first reply is
// wanted, then makes the whole call at full speed and keeps the replies in
// another. However slow the guest's input or output, the owner is not kept.
type spooledStream struct {
	ctx               context.Context
	start             func(context.Context) (grpc.ClientStream, error)
	requests, replies *spool
	end               error // how the call ended; nil until it is made
}

func newSpooledStream(ctx context.Context, dir string, start func(context.Context) (grpc.ClientStream, error)) (grpc.ClientStream, error) {
	requests, err := newSpool(ctx, dir)
	if err != nil {
		return nil, err
	}
	replies, err := newSpool(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &spooledStream{ctx: ctx, start: start, requests: requests, replies: replies}, nil
}

func (s *spooledStream) Context() context.Context     { return s.ctx }
func (s *spooledStream) Header() (metadata.MD, error) { return nil, nil }
func (s *spooledStream) Trailer() metadata.MD         { return nil }
func (s *spooledStream) CloseSend() error             { return nil }
func (s *spooledStream) SendMsg(request any) error    { return s.requests.put(request.(proto.Message)) }

func (s *spooledStream) RecvMsg(reply any) error {
	message := reply.(proto.Message)
	if s.end == nil {
		s.end = s.call(message.ProtoReflect().New().Interface())
	}
	if err := s.replies.take(message); !errors.Is(err, io.EOF) {
		return err
	}
	return s.end
}

// call returns io.EOF for success, as RecvMsg does.
func (s *spooledStream) call(reply proto.Message) error {
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	stream, err := s.start(ctx)
	if err != nil {
		return err
	}
	for err == nil && s.requests.left > 0 {
		request := s.requests.last.ProtoReflect().New().Interface()
		if err = s.requests.take(request); err != nil {
			return err
		}
		err = stream.SendMsg(request)
	}
	if err == nil {
		err = stream.CloseSend()
	}
	if err != nil && !errors.Is(err, io.EOF) { // after io.EOF, RecvMsg has the cause
		return err
	}
	for {
		if err := stream.RecvMsg(reply); err != nil {
			return err
		}
		if err := s.replies.put(reply); err != nil {
			return err
		}
	}
}

// spool is a nameless file of messages, all put before any is taken.
type spool struct {
	file   *os.File
	size   int64
	left   int           // messages not yet taken
	last   proto.Message // kept for its type
	reader *bufio.Reader
}

func newSpool(ctx context.Context, dir string) (*spool, error) {
	file, err := os.CreateTemp(dir, "spool")
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { file.Close() })
	return &spool{file: file}, os.Remove(file.Name())
}

func (s *spool) put(message proto.Message) error {
	n, err := protodelim.MarshalTo(s.file, message)
	if err != nil {
		return err
	}
	s.size, s.left, s.last = s.size+int64(n), s.left+1, message
	return nil
}

// take returns io.EOF once every message has been taken.
func (s *spool) take(message proto.Message) error {
	if s.reader == nil {
		s.reader = bufio.NewReader(io.NewSectionReader(s.file, 0, s.size))
	}
	s.left--
	return protodelim.UnmarshalOptions{MaxSize: -1}.UnmarshalFrom(s.reader, message)
}
