import type { KeyboardEvent, ReactNode } from "react";

interface TabsProps {
  label: string;
  tabs: readonly { id: string; title: string }[];
  selected: string;
  onSelect(id: string): void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** A row of tabs, to put in a `.toolbar`. */
export function Tabs({ label, tabs, selected, onSelect }: TabsProps): ReactNode {
  function move(event: KeyboardEvent<HTMLElement>): void {
    if (!(event.key in STEPS)) return;
    const next = (tabs.findIndex(({ id }) => id === selected) + STEPS[event.key] + tabs.length) % tabs.length;
    onSelect(tabs[next].id);
    (event.currentTarget.children[next] as HTMLElement).focus();
  }
  return (
    <div className="tabs" role="tablist" aria-label={label} onKeyDown={move}>
      {tabs.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
