import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { digestBytes } from "../../files/digest.ts";
import type { Database } from "./database.ts";
import { packFiles, unpackFiles } from "./packed-files.ts";
import type { Storage } from "./storage.ts";

/** The files of every benchmark that was published or attempted, so that results outlive a change to them. */
export class Bundles {
  constructor(
    private readonly database: Database,
    private readonly storage: Storage,
  ) {}

  /** Returns its id, which is the same for the same bytes. New ones count against the `submitter` who brought them. */
  save(bundle: BenchmarkBundle, submitter?: string): string {
    const blob = packFiles(bundle);
    const id = digestBytes(blob);
    this.database.transaction(() => {
      if (this.database.count("SELECT count(*) FROM bundles WHERE id = ?", id) > 0) return;
      if (submitter !== undefined) this.storage.take(submitter, blob.length);
      this.database.run("INSERT INTO bundles VALUES (?, ?)", id, blob);
    });
    return id;
  }

  load(id: string): BenchmarkBundle {
    return unpackFiles(this.database.all<{ data: Uint8Array }>("SELECT data FROM bundles WHERE id = ?", id)[0].data);
  }

  /** `alongside` writes in the same transaction, and undoes it by throwing. */
  publish(name: string, bundle: BenchmarkBundle, alongside?: () => void): void {
    this.database.transaction(() => {
      this.database.run("INSERT OR REPLACE INTO published VALUES (?, ?)", name, this.save(bundle));
      alongside?.();
    });
  }

  published(): { name: string; id: string }[] {
    return this.database.all("SELECT name, bundle_id AS id FROM published ORDER BY name");
  }
}
