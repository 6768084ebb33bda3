// Two bytes of a request can become an object of hundreds, so its parts are counted before any is built.
import { type DescField, type DescMessage, type DescMethod, ScalarType } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { BenchwrightError } from "../../core/error.ts";
import { type Limits, MIB } from "../limits.ts";
import { MOST_FILES } from "../official/submission.ts";

export interface Bounds {
  /** After decompression. */
  bytes: number;
  /** Of one list, map or message. */
  entries: number;
  /** Fields and entries in all. */
  parts: number;
  /** In a tensor's `shape` and `values`, where each costs little. */
  numbers: number;
}

export type Counts = Pick<Bounds, "parts" | "numbers">;

const WITH_FILES = ["Submit", "SubmitBatchEval", "PublishBenchmark", "CreateChallenge", "Propose"];
const WITH_ACTIONS = ["Step", "StepMany"];
const WITH_SETTINGS = ["CreateEnv", "Reset"];
/** Of an action or a call, on average over the longest chunk. A number takes up to 25 bytes as JSON. */
const PER_ACTION = { bytes: 2048, parts: 16, numbers: 128 };
/** Beside a list of the greatest length, its message may have so many other fields. */
const OTHER_FIELDS = 16;
const DEEPEST = 100;

export function boundsOf({ name }: DescMethod, limits: Limits): Bounds {
  const longest = WITH_ACTIONS.includes(name) ? Math.max(limits.chunk, MOST_FILES) : MOST_FILES;
  const within = (bytes: number, parts: number, numbers = 0): Bounds => ({
    bytes: Math.min(bytes, limits.message_bytes),
    entries: longest + OTHER_FIELDS,
    parts,
    numbers,
  });
  // A file is an entry with a key and a value, and a benchmark and a policy may come together.
  if (WITH_FILES.includes(name)) return within(Infinity, 8 * longest);
  if (WITH_SETTINGS.includes(name)) return within(MIB, 4 * longest);
  if (!WITH_ACTIONS.includes(name)) return within(16 * 1024, longest);
  return within(longest * PER_ACTION.bytes, longest * PER_ACTION.parts, longest * PER_ACTION.numbers);
}

class Tally implements Counts {
  parts = 0;
  numbers = 0;

  constructor(private readonly bounds: Bounds) {}

  addNumbers(count: number): void {
    this.numbers += count;
    if (this.numbers > this.bounds.numbers) throw this.refusal(`${this.bounds.numbers} numbers`);
  }

  /** The entry at `position` in a list, map or message that lies so deep. */
  addPart(position: number, depth: number): void {
    if (position > this.bounds.entries) throw this.refusal(`${this.bounds.entries - OTHER_FIELDS} entries in a list`);
    if (++this.parts > this.bounds.parts) throw this.refusal(`${this.bounds.parts} fields and entries`);
    if (depth > DEEPEST) throw this.refusal(`${DEEPEST} levels`);
  }

  private refusal(what: string): BenchwrightError {
    return new BenchwrightError("size-limit", `The request has more than ${what}.`);
  }
}

function isNumberList(field: DescField | undefined): boolean {
  return field?.fieldKind === "list" && field.listKind === "scalar";
}

/** Throws where a protobuf message is past its bounds, or malformed. */
export function countBinary(root: DescMessage, bytes: Uint8Array, bounds: Bounds): Counts {
  const tally = new Tally(bounds);
  const reader = new BinaryReader(bytes);

  /** `within` is a message, or a map for one of its entries. */
  function walk(within: DescMessage | DescField, end: number, depth: number): void {
    for (let position = 0; reader.pos < end; ) {
      const [number, type] = reader.tag();
      const field = within.kind === "message" ? within.fields.find((each) => each.number === number) : undefined;
      if (field && isNumberList(field)) {
        tally.addNumbers(skipNumbers(reader, field, type));
        continue;
      }
      // The decoder goes by the schema and ignores the wire type, so only where both agree does it read what was counted.
      if (type === WireType.StartGroup || (field && type !== wireTypeOf(field))) throw badWireType(number);
      if (within.kind === "field" && (number > 2 || type !== entryTypeOf(within, number))) throw badWireType(number);
      tally.addPart(++position, depth);
      const inner =
        within.kind === "field" ? number === 2 && within.message : field?.fieldKind === "map" ? field : field?.message;
      if (inner) {
        const innerEnd = reader.uint32() + reader.pos;
        if (innerEnd > end) throw new RangeError();
        walk(inner, innerEnd, depth + 1);
      } else reader.skip(type, number);
    }
  }

  try {
    walk(root, bytes.length, 0);
  } catch (error) {
    throw error instanceof BenchwrightError ? error : malformed("It is cut short, or is not protobuf.");
  }
  return tally;
}

function malformed(cause: string): BenchwrightError {
  return new BenchwrightError("bad-arguments", `The request cannot be read. ${cause}`);
}

function badWireType(number: number): BenchwrightError {
  return malformed(`A field numbered ${number} has the wrong wire type.`);
}

/** Gives how many there are at most: doubles, or varints. */
function skipNumbers(reader: BinaryReader, { scalar, number }: DescField, type: WireType): number {
  const isDouble = scalar === ScalarType.DOUBLE;
  if (type !== WireType.LengthDelimited) {
    if (type !== (isDouble ? WireType.Bit64 : WireType.Varint)) throw badWireType(number);
    reader.skip(type);
    return 1;
  }
  const packed = reader.bytes();
  // The decoder would finish the last number with the bytes that follow.
  if (isDouble ? packed.length % 8 !== 0 : (packed.at(-1) ?? 0) >= 0x80) throw new RangeError();
  return isDouble ? packed.length / 8 : packed.length;
}

/** Of the kinds of field that requests have. */
function wireTypeOf({ fieldKind, scalar }: DescField): WireType {
  if (fieldKind === "enum") return WireType.Varint;
  if (fieldKind !== "scalar" || scalar === ScalarType.STRING || scalar === ScalarType.BYTES)
    return WireType.LengthDelimited;
  return scalar === ScalarType.DOUBLE ? WireType.Bit64 : WireType.Varint;
}

function entryTypeOf({ scalar }: DescField, number: number): WireType {
  return number === 2 && scalar === ScalarType.DOUBLE ? WireType.Bit64 : WireType.LengthDelimited;
}

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');
const LONGEST_KEY = 32;

function endOfString(bytes: Buffer, start: number): number {
  const first = bytes.indexOf(QUOTE, start + 1);
  if (first >= 0 && bytes[first - 1] !== BACKSLASH) return first;
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}

/** The same for JSON, by its brackets and commas. */
export function countJson(root: DescMessage, bytes: Buffer, bounds: Bounds): Counts {
  const tally = new Tally(bounds);
  /** `message` is an object's type and `field` what its latest key names, or what a list is of. Neither is known in a Struct. */
  const open: { message?: DescMessage; field?: DescField; isNumbers: boolean; position: number; hasKey: boolean }[] =
    [];
  let inner: (typeof open)[number] | undefined;

  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      const start = at;
      at = endOfString(bytes, at);
      if (!inner?.message || inner.hasKey) continue;
      const key = bytes.toString("latin1", start + 1, Math.min(at, start + LONGEST_KEY));
      inner.field = inner.message.fields.find(({ name, jsonName }) => key === name || key === jsonName);
      inner.hasKey = true;
    } else if (byte === COMMA && inner) {
      inner.hasKey = false;
      if (inner.isNumbers) tally.addNumbers(1);
      else tally.addPart(++inner.position, open.length);
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      const field = inner?.field;
      const type = inner ? field?.fieldKind !== "map" && field?.message : root;
      const message = byte === OPEN_OBJECT && type && type.file.proto.package !== "google.protobuf" ? type : undefined;
      const isList = byte === OPEN_LIST;
      inner = {
        message,
        field: isList ? field : undefined,
        isNumbers: isList && isNumberList(field),
        position: 1,
        hasKey: false,
      };
      tally.addPart(1, open.push(inner));
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      open.pop();
      inner = open.at(-1);
    }
  }
  return tally;
}
