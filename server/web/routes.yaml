# The calls that grpc-gateway offers as JSON. Each is a POST of its request to
# its name, since a misspelled query parameter would be ignored in silence.
type: google.api.Service
config_version: 3
http:
  rules:
    - {selector: throng.v1.SegmentService.Count, post: /v1/count, body: "*"}
    - {selector: throng.v1.SegmentService.BatchCount, post: /v1/batch-count, body: "*"}
    - {selector: throng.v1.SegmentService.ListIds, post: /v1/list-ids, body: "*"}
    - {selector: throng.v1.SegmentService.Export, post: /v1/export, body: "*"}
    - {selector: throng.v1.SegmentService.ConfirmChanges, post: /v1/confirm-changes, body: "*"}
    - {selector: throng.v1.SegmentService.ListFeeds, post: /v1/list-feeds, body: "*"}
    - {selector: throng.v1.SegmentService.DropFeed, post: /v1/drop-feed, body: "*"}
    - {selector: throng.v1.SegmentService.Contains, post: /v1/contains, body: "*"}
    - {selector: throng.v1.SegmentService.Explain, post: /v1/explain, body: "*"}
    - {selector: throng.v1.SegmentService.ListNames, post: /v1/list-names, body: "*"}
    - {selector: throng.v1.SegmentService.GetConfig, post: /v1/get-config, body: "*"}
    - {selector: throng.v1.SegmentService.Write, post: /v1/write, body: "*"}
    - {selector: throng.v1.SegmentService.Import, post: /v1/import, body: "*"}
    - {selector: throng.v1.InsightService.Waterfall, post: /v1/waterfall, body: "*"}
    - {selector: throng.v1.InsightService.Why, post: /v1/why, body: "*"}
    - {selector: throng.v1.InsightService.GetUser, post: /v1/get-user, body: "*"}
    - {selector: throng.v1.InsightService.Breakdown, post: /v1/breakdown, body: "*"}
    - {selector: throng.v1.InsightService.Overlap, post: /v1/overlap, body: "*"}
    - {selector: throng.v1.InsightService.Retention, post: /v1/retention, body: "*"}
    - {selector: throng.v1.InsightService.Complete, post: /v1/complete, body: "*"}
    - {selector: throng.v1.InsightService.Parse, post: /v1/parse, body: "*"}
    - {selector: throng.v1.CatalogService.FindNames, post: /v1/find-names, body: "*"}
