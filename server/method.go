package server

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1alpha"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	throngv1 "github.com/throngdb/throng/proto/throng/v1"
	"github.com/throngdb/throng/server/auth"
)

// method is what the server knows about one kind of call.
type method struct {
	name string
	// right is empty if the call declares none, and then nobody may make it.
	right auth.Right
	// public calls tell only whether the server is up.
	public bool
	// seconds is nil without metrics.
	seconds prometheus.Observer
}

var rights = map[throngv1.Right]auth.Right{
	throngv1.Right_RIGHT_COUNT: auth.Count,
	throngv1.Right_RIGHT_READ:  auth.Read,
	throngv1.Right_RIGHT_WRITE: auth.Write,
	throngv1.Right_RIGHT_ADMIN: auth.Admin,
}

// isQuery reports whether the call only reads, and so can wait its turn or be cut short.
func (m *method) isQuery() bool { return m.right == auth.Count || m.right == auth.Read }

// listMethods maps the path of each registered call to its method, which is
// looked up on first use so that a short command pays only for its own.
func listMethods(server *grpc.Server, metrics *metrics) map[string]func() *method {
	methods := map[string]func() *method{}
	for service, info := range server.GetServiceInfo() {
		for _, call := range info.Methods {
			methods["/"+service+"/"+call.Name] = sync.OnceValue(func() *method {
				m := declaredMethod(service, call.Name)
				m.seconds = metrics.timer(m.name)
				return m
			})
		}
	}
	return methods
}

func declaredMethod(service, name string) *method {
	m := &method{name: name}
	switch service {
	case grpc_health_v1.Health_ServiceDesc.ServiceName:
		m.name, m.public = "Health"+name, true
	case grpc_reflection_v1.ServerReflection_ServiceDesc.ServiceName, grpc_reflection_v1alpha.ServerReflection_ServiceDesc.ServiceName:
		m.right = auth.Count
	default:
		if call, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service + "." + name)); err == nil {
			m.right = rights[proto.GetExtension(call.Options(), throngv1.E_Right).(throngv1.Right)]
		}
	}
	return m
}
