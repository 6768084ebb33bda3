import { createPrivateKey, generateKeyPairSync, randomBytes } from "node:crypto";
import type { SigningKey } from "../../records/receipt.ts";
import type { Database } from "./database.ts";

export interface Secrets {
  /** Every hidden seed derives from it. */
  seedSecret: string;
  /** The token of each official env's agent derives from it. */
  agentSecret: string;
  signingKey: SigningKey;
}

/** Makes them on the first start. */
export async function loadSecrets(database: Database): Promise<Secrets> {
  function keep(name: string, fresh: Buffer): string {
    database.run("INSERT OR IGNORE INTO secrets VALUES (?, ?)", name, fresh.toString("hex"));
    return database.all<{ value: string }>("SELECT value FROM secrets WHERE name = ?", name)[0].value;
  }
  const encoding = { format: "der", type: "pkcs8" } as const;
  const key = Buffer.from(keep("signing-key", generateKeyPairSync("ed25519").privateKey.export(encoding)), "hex");
  const publicPoint = String(createPrivateKey({ key, ...encoding }).export({ format: "jwk" }).x);
  return {
    seedSecret: keep("seeds", randomBytes(32)),
    agentSecret: keep("agents", randomBytes(32)),
    signingKey: {
      privateKey: await crypto.subtle.importKey("pkcs8", key, "Ed25519", false, ["sign"]),
      publicKey: Buffer.from(publicPoint, "base64url").toString("hex"),
    },
  };
}
