version: v2
modules:
  - path: proto
lint:
  use: [STANDARD]
  # Other programs fix these names.
  except: [SERVICE_SUFFIX]
  ignore: [proto/grpc]
