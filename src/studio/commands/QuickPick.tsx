import "./quick-pick.css";
import { type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { Dialog } from "../ui/Dialog.tsx";
import { Input } from "../ui/inputs.tsx";
import { attempt } from "../ui/toasts.ts";
import { type Command, describeShortcut } from "./commands.ts";

const MOST_SHOWN = 50;
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

interface QuickPickProps {
  title: string;
  choices: readonly Command[];
  onClose(): void;
}

/** A list that narrows to the entries holding every typed word. */
export function QuickPick({ title, choices, onClose }: QuickPickProps): ReactNode {
  const id = useId();
  const [query, setQuery] = useState("");
  const [place, setPlace] = useState(0);
  const words = query.toLowerCase().split(/\s+/);
  const shown = choices
    .filter((choice) => words.every((word) => choice.title.toLowerCase().includes(word)))
    .slice(0, MOST_SHOWN);

  function choose(choice: Command): void {
    onClose();
    // Once the dialog has given the focus back, so that the command may take it.
    setTimeout(() => attempt(choice.run));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (shown.length === 0 || !(event.key === "Enter" || event.key in STEPS)) return;
    event.preventDefault();
    if (event.key === "Enter") choose(shown[place]);
    else {
      const next = (place + STEPS[event.key] + shown.length) % shown.length;
      setPlace(next);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    }
  }

  return (
    <Dialog title={title} width={560} bare onClose={onClose}>
      <div className="stack quick-pick">
        <Input
          role="combobox"
          aria-label={title}
          aria-expanded={shown.length > 0}
          aria-controls={id}
          aria-activedescendant={shown.length > 0 ? `${id}-${place}` : undefined}
          placeholder={title}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setPlace(0);
          }}
          onKeyDown={onKeyDown}
        />
        <div id={id} role="listbox" aria-label={title} hidden={shown.length === 0}>
          {shown.map((choice, row) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the text box has the keys
            <div
              key={choice.title}
              id={`${id}-${row}`}
              className="row choice"
              role="option"
              tabIndex={-1}
              aria-selected={row === place}
              onClick={() => choose(choice)}
            >
              <span className="grow truncate">{choice.title}</span>
              {choice.shortcut && <kbd>{describeShortcut(choice.shortcut)}</kbd>}
            </div>
          ))}
        </div>
        {shown.length === 0 && <p className="muted padded">Nothing matches.</p>}
      </div>
    </Dialog>
  );
}
