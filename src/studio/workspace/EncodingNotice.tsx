import { type ReactNode, useState } from "react";
import { BenchwrightError } from "../../core/error.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Select } from "../ui/inputs.tsx";
import { attempt } from "../ui/toasts.ts";
import { bytesOf } from "./text-files.ts";
import { changeFiles } from "./workspace-store.ts";

const ENCODINGS = {
  "windows-1252": "Western (Latin-1)",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  gb18030: "Chinese (GBK)",
  big5: "Chinese (Big5)",
  shift_jis: "Japanese (Shift JIS)",
  "euc-kr": "Korean",
  "utf-16le": "UTF-16",
};

/** The text around the first character that is not ASCII. */
function sampleOf(text: string): string {
  const first = Math.max(0, text.search(/\P{ASCII}/u));
  const start = Math.max(text.lastIndexOf("\n", first) + 1, first - 20);
  return text.slice(start, first + 20).split(/[\r\n]/)[0];
}

/** Stands above a file that is not UTF-8. Only the user can tell what it is instead. */
export function EncodingNotice({ path, bytes }: { path: string; bytes: Uint8Array }): ReactNode {
  const [encoding, setEncoding] = useState("windows-1252");
  const text = new TextDecoder(encoding).decode(bytes);

  function convert(): void {
    if (/[\0\uFFFD]/.test(text))
      throw new BenchwrightError("not-text", `${path} is not in that encoding. Try another.`);
    changeFiles([[path, bytesOf(path, text)]]);
  }

  return (
    <div className="banners">
      <Notice tone="warn">
        <div className="stack">
          <p>
            This file is not UTF-8, so it is read-only. In the encoding below it reads: <code>{sampleOf(text)}</code>
          </p>
          <div className="row">
            <Select aria-label="Encoding" value={encoding} onChange={({ target }) => setEncoding(target.value)}>
              {Object.entries(ENCODINGS).map(([label, name]) => (
                <option key={label} value={label}>
                  {name}
                </option>
              ))}
            </Select>
            <Button onClick={() => attempt(convert)}>Convert to UTF-8</Button>
          </div>
        </div>
      </Notice>
    </div>
  );
}
