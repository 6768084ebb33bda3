import {
  createFileRegistry,
  type DescFile,
  type DescService,
  type MessageInitShape,
  toBinary,
} from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, type ConnectRouter } from "@connectrpc/connect";
import { Health, HealthCheckResponse_ServingStatus as Status } from "../../wire/gen/grpc/health/v1/health_pb.ts";
import {
  ServerReflection,
  type ServerReflectionRequest,
  type ServerReflectionResponseSchema,
} from "../../wire/gen/grpc/reflection/v1/reflection_pb.ts";
import { ServerReflection as AlphaReflection } from "../../wire/gen/grpc/reflection/v1alpha/reflection_pb.ts";

type Reply = MessageInitShape<typeof ServerReflectionResponseSchema>;

function withImports(file: DescFile): DescFile[] {
  return [...new Set([file, ...file.dependencies.flatMap(withImports)])];
}

/** Generated descriptors leave out imports that they resolve in code, and a reflecting client needs them named. */
function describe(file: DescFile): Uint8Array {
  const dependency = file.dependencies.map((imported) => imported.proto.name);
  return toBinary(FileDescriptorProtoSchema, { ...file.proto, dependency });
}

/** gRPC's health check and reflection, for `services`. */
export function addDiscovery(router: ConnectRouter, services: DescService[], isServing: () => boolean): void {
  const listed = [...services, Health];
  const files = listed.flatMap((service) => withImports(service.file));
  const protoNamed = (name: string): DescFile["proto"] | undefined =>
    files.find((file) => file.proto.name === name)?.proto;
  const symbols = createFileRegistry(...listed.map((service) => createFileRegistry(service.file.proto, protoNamed)));

  function answer({ messageRequest: asked }: ServerReflectionRequest): Reply["messageResponse"] {
    if (asked.case === "listServices") {
      return { case: "listServicesResponse", value: { service: listed.map(({ typeName }) => ({ name: typeName })) } };
    }
    const name = asked.value ?? "";
    // A method or a field is found through what declares it.
    const symbol = symbols.get(name) ?? symbols.get(name.slice(0, name.lastIndexOf(".")));
    const file = asked.case === "fileByFilename" ? symbols.getFile(name) : symbol?.file;
    return file
      ? { case: "fileDescriptorResponse", value: { fileDescriptorProto: withImports(file).map(describe) } }
      : { case: "errorResponse", value: { errorCode: Code.NotFound, errorMessage: "No such file or symbol." } };
  }

  async function* serverReflectionInfo(requests: AsyncIterable<ServerReflectionRequest>): AsyncIterable<Reply> {
    for await (const request of requests) {
      yield { validHost: request.host, originalRequest: request, messageResponse: answer(request) };
    }
  }

  router.service(ServerReflection, { serverReflectionInfo });
  router.service(AlphaReflection, { serverReflectionInfo });
  router.service(Health, {
    check({ service }) {
      if (service !== "" && !listed.some(({ typeName }) => typeName === service)) {
        throw new ConnectError("No such service.", Code.NotFound);
      }
      return { status: isServing() ? Status.SERVING : Status.NOT_SERVING };
    },
  });
}
