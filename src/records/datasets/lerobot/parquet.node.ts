import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { fileWriter, type KeyValue, ParquetWriter, type SchemaElement } from "hyparquet-writer";

const TYPES = {
  float32: { type: "FLOAT" },
  float64: { type: "DOUBLE" },
  int64: { type: "INT64" },
  bool: { type: "BOOLEAN" },
  string: { type: "BYTE_ARRAY", converted_type: "UTF8" },
} as const;

export interface ParquetColumn {
  name: string;
  dtype: keyof typeof TYPES;
  /** How many lists lie around each value. */
  depth: number;
}

export type Row = Record<string, unknown>;

function schemaOf({ name, dtype, depth }: ParquetColumn): SchemaElement[] {
  if (depth === 0) return [{ name, repetition_type: "OPTIONAL", ...TYPES[dtype] }];
  return [
    { name, repetition_type: "OPTIONAL", converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...schemaOf({ name: "element", dtype, depth: depth - 1 }),
  ];
}

function toBigInts(value: unknown): unknown {
  return Array.isArray(value) ? value.map(toBigInts) : BigInt(value as number);
}

export class ParquetFile {
  private readonly writer: ParquetWriter;

  constructor(
    path: string,
    private readonly columns: readonly ParquetColumn[],
    kvMetadata?: KeyValue[],
  ) {
    mkdirSync(dirname(path), { recursive: true });
    const schema = [{ name: "root", num_children: columns.length }, ...columns.flatMap(schemaOf)];
    this.writer = new ParquetWriter({ writer: fileWriter(path), schema, kvMetadata });
  }

  /** As one row group. */
  async write(rows: readonly Row[]): Promise<void> {
    const columnData = this.columns.map(({ name, dtype }) => ({
      name,
      data: rows.map((row) => (dtype === "int64" ? toBigInts(row[name]) : row[name])),
    }));
    await this.writer.write({ columnData, rowGroupSize: rows.length });
  }

  async finish(): Promise<void> {
    await this.writer.finish();
  }
}
