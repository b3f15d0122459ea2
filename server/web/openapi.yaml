# What the generated throng.swagger.json says besides the calls.
openapiOptions:
  file:
    - file: throng/v1/catalog_service.proto
      option:
        info:
          title: Throng
          version: v1
          description: Exact audience segments. 64-bit integers are strings.
        securityDefinitions:
          security:
            token:
              type: TYPE_API_KEY
              in: IN_HEADER
              name: Authorization
              description: Bearer TOKEN, once access is set up.
        security:
          - securityRequirement:
              token: {}
