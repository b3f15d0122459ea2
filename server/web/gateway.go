package web

import (
	"context"
	"errors"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	gateway "github.com/throngdb/throng/server/web/internal/throng/v1"
)

// marshaler writes a count of zero, and refuses a field that it does not know.
var marshaler = &runtime.JSONPb{UseProtoNames: true, EmitDefaultValues: true}

func newGateway(conn grpc.ClientConnInterface) (*runtime.ServeMux, error) {
	mux := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, marshaler),
		runtime.WithErrorHandler(writeError),
		runtime.WithRoutingErrorHandler(writeRoutingError),
		runtime.WithIncomingHeaderMatcher(noHeader), // but Authorization, which always passes
		runtime.WithOutgoingHeaderMatcher(noHeader),
		runtime.WithDisablePathLengthFallback(),
	)
	ctx := context.Background()
	return mux, errors.Join(
		gateway.RegisterSegmentServiceHandlerClient(ctx, mux, throngv1.NewSegmentServiceClient(conn)),
		gateway.RegisterInsightServiceHandlerClient(ctx, mux, throngv1.NewInsightServiceClient(conn)),
		gateway.RegisterCatalogServiceHandlerClient(ctx, mux, throngv1.NewCatalogServiceClient(conn)),
	)
}

func noHeader(string) (string, bool) { return "", false }

// writeError gives the gateway's own complaints about a body a reason, like the server's.
func writeError(ctx context.Context, mux *runtime.ServeMux, m runtime.Marshaler, w http.ResponseWriter, r *http.Request, err error) {
	switch failure := status.Convert(err); {
	case failure.Code() == codes.InvalidArgument && server.Reason(err) == "":
		err = server.Invalid(errors.New(failure.Message()))
	case failure.Code() == codes.Unauthenticated:
		w = challenger{w}
	}
	runtime.DefaultHTTPErrorHandler(ctx, mux, m, w, r, err)
}

// challenger names the scheme, where the gateway would repeat the error's text.
type challenger struct{ http.ResponseWriter }

func (c challenger) WriteHeader(code int) {
	c.Header().Set("WWW-Authenticate", "Bearer")
	c.ResponseWriter.WriteHeader(code)
}

func writeRoutingError(ctx context.Context, mux *runtime.ServeMux, m runtime.Marshaler, w http.ResponseWriter, r *http.Request, code int) {
	err := status.Errorf(codes.Unimplemented, "there is no call %.20s %.200q; each is a POST, and /openapi.json lists them", r.Method, r.URL.Path)
	runtime.DefaultHTTPErrorHandler(ctx, mux, m, w, r, &runtime.HTTPStatusError{HTTPStatus: code, Err: err})
}
