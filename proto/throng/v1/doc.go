// Package throngv1 is Throng's gRPC API, generated from segment_service.proto.
package throngv1

//go:generate sh -c "cd ../../.. && buf generate"
