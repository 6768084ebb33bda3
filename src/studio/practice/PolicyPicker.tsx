import { type ReactNode, useEffect, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { usePlayer } from "../preview/player-store.ts";
import { Field, Input, Select } from "../ui/inputs.tsx";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { choosePolicy, isPolicyFile, usePolicy, watchPolicyFiles } from "./policy-store.ts";

const BUILT_IN = ["reference", "zero", "random", "planner"];
const SERVER = "ws://";

/** Chooses the policy of both the viewport and the next run. */
export function PolicyPicker(): ReactNode {
  const name = usePolicy((state) => state.name);
  const lacksReference = usePlayer((state) => state.lacksReference);
  const files = useWorkspace(useShallow((state) => [...state.files.keys()].filter(isPolicyFile).sort()));
  const [isServer, setIsServer] = useState(false);
  useEffect(watchPolicyFiles, []);

  function choose(choice: string): void {
    setIsServer(choice === SERVER);
    // No address is called until the user has given one.
    choosePolicy(choice === SERVER ? "zero" : choice);
    usePlayer.setState({ driving: false });
  }

  return (
    <>
      <Field label="Policy">
        <Select
          value={isServer ? SERVER : name === "reference" && lacksReference ? "zero" : name}
          onChange={(event) => choose(event.target.value)}
        >
          <optgroup label="Built in">
            {BUILT_IN.map((each) => (
              <option key={each} disabled={each === "reference" && lacksReference}>
                {each}
              </option>
            ))}
          </optgroup>
          <optgroup label="Workspace">
            {[...new Set([...files, ...(isPolicyFile(name) ? [name] : [])])].map((path) => (
              <option key={path} value={path}>
                {path}
              </option>
            ))}
          </optgroup>
          <optgroup label="Server">
            <option value={SERVER}>openpi server…</option>
          </optgroup>
        </Select>
      </Field>
      {isServer && (
        <Field label="Address">
          <Input
            required
            pattern="\s*wss?://.+"
            placeholder="ws://localhost:8000"
            onBlur={({ target }) => target.validity.valid && choosePolicy(target.value.trim())}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              event.preventDefault();
              if (event.currentTarget.reportValidity()) choosePolicy(event.currentTarget.value.trim());
            }}
          />
        </Field>
      )}
    </>
  );
}
