import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { promisify } from "node:util";
import { brotliDecompress, gunzip } from "node:zlib";
import type { DescMethod } from "@bufbuild/protobuf";
import { compressedFlag, encodeEnvelope, type UniversalServerRequest } from "@connectrpc/connect/protocol";
import { BenchwrightError } from "../../core/error.ts";
import { type Limits, MIB } from "../limits.ts";
import { createSerials } from "../serial.ts";
import type { MemoryBudget } from "../sharing/memory-budget.ts";
import { type Bounds, boundsOf, countBinary, countJson } from "./request-bounds.ts";

export interface Reading {
  /** The request's, as they must be for what `read` gives. */
  header: Headers;
  /** The whole body, decompressed, once it is known to be within its call's bounds. */
  read(): Promise<Uint8Array>;
  /** Once the call has ended. */
  release(): void;
}

/** A flag and a length, before the message of gRPC, gRPC-Web and a Connect stream. */
const ENVELOPE_BYTES = 5;
/** A body that is no longer than this cannot cost much, whatever it holds. */
const HARMLESS_BYTES = 1024;
/** What a decoded request takes: as it was read and as it was copied, and for each object and number. */
const COST = { byte: 2, part: 200, number: 16 };
/** A request that takes longer to take in is followed by as long a pause. */
const QUICK_MS = 10;
const DECOMPRESSORS = { gzip: promisify(gunzip), br: promisify(brotliDecompress) };

function tooLarge({ name }: DescMethod, { bytes }: Bounds): BenchwrightError {
  return new BenchwrightError("size-limit", `A request of ${name} has at most ${bytes} bytes, once decompressed.`);
}

type Encoding = keyof typeof DECOMPRESSORS;

async function decompress(sent: Buffer, encoding: Encoding, method: DescMethod, bounds: Bounds): Promise<Buffer> {
  // Each chunk is a trip to another thread and back.
  const chunkSize = Math.min(4 * MIB, 64 * (sent.length + 1));
  return DECOMPRESSORS[encoding](sent, { chunkSize, maxOutputLength: bounds.bytes }).catch(({ code }) => {
    if (code === "ERR_BUFFER_TOO_LARGE") throw tooLarge(method, bounds);
    throw new BenchwrightError("bad-arguments", `The request is not whole ${encoding}, as its header says.`);
  });
}

/** Takes requests in for Connect, which would decode whatever fits in a number of bytes. */
export class RequestReader {
  private readonly inTurn = createSerials();

  constructor(
    private readonly limits: Limits,
    private readonly memory: MemoryBudget,
  ) {}

  open(request: UniversalServerRequest, method: DescMethod, account = ""): Reading {
    const header = new Headers(request.header);
    const type = (header.get("content-type") ?? "").toLowerCase().split(";")[0];
    const isGrpc = type.startsWith("application/grpc");
    const isEnveloped = isGrpc || type.startsWith("application/connect");
    const encoding = header.get(
      isGrpc ? "grpc-encoding" : isEnveloped ? "connect-content-encoding" : "content-encoding",
    );
    // Connect refuses any other encoding before it reads.
    const compression = encoding === "gzip" || encoding === "br" ? encoding : undefined;
    if (compression && !isEnveloped) {
      if (!header.has("accept-encoding")) header.set("accept-encoding", compression);
      header.delete("content-encoding");
    }
    const promised = Number(header.get("content-length"));
    header.delete("content-length");

    const bounds = boundsOf(method, this.limits);
    const releases: (() => void)[] = [];
    const hold = (bytes: number): void => void releases.push(this.memory.hold(account, bytes));

    async function receive(): Promise<Buffer> {
      const most = bounds.bytes + (isEnveloped ? ENVELOPE_BYTES : 0);
      if (promised > most) throw tooLarge(method, bounds);
      const chunks: Uint8Array[] = [];
      let length = 0;
      let held = HARMLESS_BYTES;
      // Leaving a `for await` would destroy the stream, and the refusal with it.
      const stream = (request.body as AsyncIterable<Uint8Array>)[Symbol.asyncIterator]();
      for (let next = await stream.next(); !next.done; next = await stream.next()) {
        length += next.value.length;
        if (length > most) throw tooLarge(method, bounds);
        chunks.push(next.value);
        if (length <= held) continue;
        const more = Math.min(length, most - held);
        hold(COST.byte * more);
        held += more;
      }
      return Buffer.concat(chunks);
    }

    async function check(sent: Buffer, packedWith: Encoding | undefined): Promise<Uint8Array> {
      request.signal.throwIfAborted();
      const message = packedWith ? await decompress(sent, packedWith, method, bounds) : sent;
      const { parts, numbers } = (type.includes("json") ? countJson : countBinary)(method.input, message, bounds);
      hold(COST.part * parts + COST.number * numbers + (packedWith ? COST.byte * message.length : 0));
      return isEnveloped ? encodeEnvelope(0, message) : message;
    }

    const read = async (): Promise<Uint8Array> => {
      const body = await receive();
      const isCompressed = isEnveloped ? (body[0] & compressedFlag) !== 0 : compression !== undefined;
      const sent = isEnveloped ? body.subarray(ENVELOPE_BYTES) : body;
      const isWhole = !isEnveloped || (body.length >= ENVELOPE_BYTES && body.readUInt32BE(1) === sent.length);
      if (!isWhole || (isCompressed && !compression)) {
        throw new BenchwrightError(
          "bad-arguments",
          "A request is one whole message, in the encoding that its header names.",
        );
      }
      if (!isCompressed && body.length <= HARMLESS_BYTES) return body;
      return this.paced(account, () => check(sent, isCompressed ? compression : undefined));
    };

    return {
      header,
      read,
      release() {
        for (const release of releases.splice(0)) release();
      },
    };
  }

  /** An account's large requests are taken in one at a time, and in at most half the time. */
  private paced(account: string, work: () => Promise<Uint8Array>): Promise<Uint8Array> {
    return new Promise((resolve, reject) => {
      void this.inTurn(account, async () => {
        const started = performance.now();
        await work().then(resolve, reject);
        // Connect decodes it meanwhile.
        await nextTurn();
        const elapsed = performance.now() - started;
        if (elapsed > QUICK_MS) await delay(elapsed);
      });
    });
  }
}
