import "./ui/tokens.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./app/app.css";
import "./ui/theme.ts";
import { createRoot } from "react-dom/client";
import { App } from "./app/App.tsx";
import { runShortcut } from "./commands/commands.ts";

// Ahead of Monaco, which would keep some of these keys for itself.
addEventListener("keydown", runShortcut, { capture: true });
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
