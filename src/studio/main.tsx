import "./app/no-eval.ts";
import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./app/app.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { launch } from "./app/launch.ts";
import { startStudio } from "./app/start.ts";
import { runShortcut } from "./commands/commands.ts";
import { toast } from "./ui/toasts.ts";
import { saveNow } from "./workspace/saving.ts";

// Ahead of Monaco, which would keep some of these keys for itself.
addEventListener("keydown", runShortcut, { capture: true });
// An address that is pasted into this tab changes only the fragment. Its token may be what unsaved work waits for.
addEventListener("hashchange", () => location.hash && saveNow().then(() => location.reload()));

startStudio().then(() => createRoot(document.getElementById("root") as HTMLElement).render(<App />));

// Not under `benchwright studio`: the cache would outlive it, and answer for whatever uses its port next.
if (launch.token === undefined)
  navigator.serviceWorker
    ?.register("offline.js")
    .catch(() => toast("info", "This browser will not keep the studio for use offline."));
