version: v2
plugins:
  - local: [go, -C, tools, tool, protoc-gen-go]
    out: proto
    opt: paths=source_relative
  - local: [go, -C, tools, tool, protoc-gen-go-grpc]
    out: proto
    opt: paths=source_relative
  - local: [go, -C, tools, tool, protoc-gen-grpc-gateway]
    out: server/web/internal
    opt:
      - paths=source_relative
      - standalone=true
      - grpc_api_configuration=../server/web/routes.yaml
  - local: [go, -C, tools, tool, protoc-gen-openapiv2]
    out: server/web
    strategy: all
    opt:
      - grpc_api_configuration=../server/web/routes.yaml
      - openapi_configuration=../server/web/openapi.yaml
      - allow_merge=true
      - merge_file_name=throng
      - json_names_for_fields=false
      - disable_service_tags=true
      - simple_operation_ids=true
      - openapi_naming_strategy=simple
