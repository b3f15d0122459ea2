package server_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server"
	"github.com/throngdb/throng/server/auth"
)

// startGuarded returns a server whose access can be set up.
func startGuarded(t *testing.T, options server.Options) *fixture {
	accounts, err := auth.Open(t.TempDir())
	check(t, err)
	options.Accounts = accounts
	return startWith(t, options)
}

func (f *fixture) newToken(name string, rights []auth.Right, names ...string) string {
	token := auth.NewToken()
	check(f.t, f.server.Options().Accounts.Update(name, func(a *auth.Account, _ bool) error {
		a.Rights, a.Names, a.Token = rights, names, auth.Hash(token)
		return nil
	}))
	return token
}

// as returns a client with a new account, which is named after its rights.
func (f *fixture) as(rights []auth.Right, names ...string) *fixture {
	return f.dial(grpc.WithPerRPCCredentials(server.Token(f.newToken(string(rights[0]), rights, names...))))
}

func only(right auth.Right) []auth.Right { return []auth.Right{right} }

func (f *fixture) count(expression string) (uint64, error) {
	reply, err := f.Count(f.t.Context(), &throngv1.CountRequest{Expression: expression})
	return reply.GetCount(), err
}

func (f *fixture) tryWrite(changes ...*throngv1.Change) error {
	_, err := f.Write(f.t.Context(), &throngv1.WriteRequest{Changes: changes})
	return err
}

func (f *fixture) tryExport(request *throngv1.ExportRequest) error {
	stream, err := f.Export(f.t.Context(), request)
	check(f.t, err)
	_, err = stream.Recv()
	return err
}

// callsLetIn makes every call of the API with an empty message.
func (f *fixture) callsLetIn() map[string]bool {
	letIn := map[string]bool{}
	protoregistry.GlobalFiles.RangeFilesByPackage("throng.v1", func(file protoreflect.FileDescriptor) bool {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				name := string(service.Methods().Get(j).Name())
				err := f.conn.Invoke(f.t.Context(), fmt.Sprintf("/%s/%s", service.FullName(), name), &emptypb.Empty{}, &emptypb.Empty{})
				if code := status.Code(err); code != codes.Unauthenticated && code != codes.PermissionDenied && code != codes.Unimplemented {
					letIn[name] = true
				}
			}
		}
		return true
	})
	return letIn
}

func TestRightsOpenOnlyTheirCalls(t *testing.T) {
	f := startGuarded(t, server.Options{})
	needs := map[auth.Right]string{
		auth.Count: "Count BatchCount Explain ListNames ListFeeds GetConfig",
		auth.Read:  "ListIds Export Contains",
		auth.Write: "Write Import ConfirmChanges DropFeed",
		auth.Admin: "AddAccount RotateToken RevokeAccount ListAccounts Restore Check",
	}
	for _, held := range auth.Rights {
		letIn := f.as(only(held)).callsLetIn()
		for right, calls := range needs {
			for call := range strings.FieldsSeq(calls) {
				if want := right == held || right == auth.Count || held == auth.Admin; letIn[call] != want {
					t.Errorf("with the right %s, %s is let in: %t", held, call, letIn[call])
				}
			}
		}
	}
	for _, stranger := range []*fixture{f, f.dial(grpc.WithPerRPCCredentials(server.Token(auth.NewToken())))} {
		if letIn := stranger.callsLetIn(); len(letIn) > 0 {
			t.Errorf("a stranger may call %v", letIn)
		}
	}
	_, err := grpc_health_v1.NewHealthClient(f.conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	check(t, err)
}

func TestSomeRequestsNeedMoreThanTheirCall(t *testing.T) {
	f := startGuarded(t, server.Options{})
	f.write(add("a", "ann"), set("ann", "email", "ann@example.com", throngv1.Kind_KIND_TEXT), save("her", "users('ann')"))
	refused(t, f.as(only(auth.Read)).tryExport(&throngv1.ExportRequest{Expression: "a", Changes: &throngv1.Changes{Feed: "ads"}}),
		codes.PermissionDenied, server.ReasonDenied)
	refused(t, f.as(only(auth.Write)).tryWrite(setTimeZone("Europe/Berlin")), codes.PermissionDenied, server.ReasonDenied)

	counter := f.as(only(auth.Count))
	for _, expression := range []string{"a AND users(1)", "@her", "email"} {
		_, err := counter.count(expression)
		refused(t, err, codes.InvalidArgument, server.ReasonExpression)
		if strings.Contains(err.Error(), "ann") {
			t.Errorf("%s: %v", expression, err)
		}
	}
	if names := fmt.Sprint(counter.allNames(10)); strings.Contains(names, "ann") {
		t.Errorf("the listing shows an ID: %s", names)
	}
}

func TestATokenThatOnlyCountsReadsNoAddressInASavedSegment(t *testing.T) {
	f := startGuarded(t, server.Options{})
	f.write(add("a", "1", "2"), set("1", "contact", "ann@example.com", throngv1.Kind_KIND_TEXT), save("staff", "contact LIKE '%@corp.com'"),
		save("mail", "a AND contact IN ('ann@example.com')"), save("phone", "a AND contact != '+49 30 1234567'"), save("again", "@mail"))
	counter := f.as(only(auth.Count))
	seen := fmt.Sprint(counter.allNames(10))
	for _, expression := range []string{"@mail", "@phone", "@again"} {
		reply, err := throngv1.NewInsightServiceClient(counter.conn).Waterfall(t.Context(), &throngv1.WaterfallRequest{Expression: expression, Explain: true})
		check(t, err)
		if seen += reply.String(); reply.GetExplanation().GetCount() != 1 {
			t.Errorf("%s: %v", expression, reply)
		}
	}
	if strings.Contains(seen, "ann@") || strings.Contains(seen, "30 1234567") || !strings.Contains(seen, "%@corp.com") {
		t.Errorf("the token sees %s", seen)
	}
}

func TestRevokingEndsAStreamAndNeverOpensTheServer(t *testing.T) {
	f := startGuarded(t, server.Options{})
	writer := f.as(only(auth.Write))
	stream := writer.startImport(t.Context())
	check(t, f.server.Options().Accounts.Remove("write"))
	_ = stream.Send(commit(false, false)) // its failure comes with the reply
	_, err := stream.CloseAndRecv()
	refused(t, err, codes.Unauthenticated, server.ReasonToken)
	if _, err := f.db.Count(t.Context(), "late"); err == nil {
		t.Error("the import was applied")
	}
	for _, client := range []*fixture{writer, f} {
		_, err = client.count("other")
		refused(t, err, codes.Unauthenticated, server.ReasonToken)
	}
}
