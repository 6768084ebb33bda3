import { Copy } from "lucide-react";
import { dirname } from "pathe";
import { type ReactNode, useEffect, useState } from "react";
import { messageOf } from "../../core/error.ts";
import { listSome } from "../../core/suggest.ts";
import { launch } from "../app/launch.ts";
import { settled, useAnalysis } from "../language/analysis-store.ts";
import { languageOf } from "../language/languages.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Input } from "../ui/inputs.tsx";
import { attempt, toast } from "../ui/toasts.ts";
import { isEditable } from "./contents.ts";
import { withNeeded } from "./references/find-references.ts";
import { shareFragment } from "./share-link.ts";
import { useWorkspace } from "./workspace-store.ts";

interface Shared {
  link: string;
  carried: string[];
  leftOut: string[];
}

/** The file at `path` with the text files that it, or the benchmark that it belongs to, needs. */
async function share(path: string): Promise<Shared> {
  await settled();
  const { checked, subject = "" } = useAnalysis.getState();
  const previewed = checked.get(subject)?.reads ?? [];
  // A policy needs the benchmark beside it, although that does not name the policy.
  const belongs =
    previewed.includes(path) || (languageOf(path).role === "script" && dirname(path) === dirname(subject));
  const reads = checked.get(path)?.reads ?? (belongs ? previewed : []);
  const files = [...(await withNeeded(useWorkspace.getState().files, [path, ...reads]))];
  const texts = new Map(files.filter(([each, bytes]) => isEditable(each, bytes)));
  if (!texts.has(path)) throw new Error("A link carries only text. Export a zip instead.");
  return {
    link: location.origin + location.pathname + shareFragment(texts, path),
    carried: [...texts.keys()],
    leftOut: files.map(([each]) => each).filter((each) => !texts.has(each)),
  };
}

export default function ShareDialog({ path, onClose }: { path: string; onClose(): void }): ReactNode {
  const [shared, setShared] = useState<Shared>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    share(path).then(setShared, (error) => setFailure(messageOf(error)));
  }, [path]);

  async function copy(link: string): Promise<void> {
    await navigator.clipboard.writeText(link);
    toast("good", "The link is copied.");
    onClose();
  }

  return (
    <Dialog title="Share a link" width={560} onClose={onClose}>
      {failure && <Notice tone="bad">{failure}</Notice>}
      {shared && (
        <>
          <p>The link itself carries {listSome(shared.carried)}. Nothing is uploaded, and it holds no token.</p>
          {launch.token && (
            <p className="muted">
              This studio answers only on your machine. Others can paste the link's end, from # onwards, after their own
              studio's address, even if that has a # already.
            </p>
          )}
          {shared.leftOut.length > 0 && (
            <Notice tone="warn">
              It lacks {listSome(shared.leftOut)}: only text fits. Export a zip to share those too.
            </Notice>
          )}
          <div className="row">
            <Input
              readOnly
              aria-label="Link"
              style={{ flex: 1 }}
              value={shared.link}
              onFocus={({ target }) => target.select()}
            />
            <Button
              variant="primary"
              icon={Copy}
              disabled={!navigator.clipboard}
              onClick={() => attempt(() => copy(shared.link))}
            >
              Copy
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
