import { type ReactNode, useEffect } from "react";
import { useShallow } from "zustand/react/shallow";
import { usePlayer } from "../preview/player-store.ts";
import { Field, Input, Select } from "../ui/inputs.tsx";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { choosePolicy, isPolicyFile, SERVER, setServerAddress, usePolicy, watchPolicyFiles } from "./policy-store.ts";

const BUILT_IN = ["reference", "zero", "random", "planner"];

/** Chooses the policy of both the viewport and the next run. */
export function PolicyPicker(): ReactNode {
  const name = usePolicy((state) => state.name);
  const lacksReference = usePlayer((state) => state.lacksReference);
  const files = useWorkspace(useShallow((state) => [...state.files.keys()].filter(isPolicyFile).sort()));
  const address = usePolicy((state) => state.address);
  useEffect(watchPolicyFiles, []);

  function choose(choice: string): void {
    choosePolicy(choice);
    usePlayer.setState({ driving: false });
  }

  return (
    <>
      <Field label="Policy">
        <Select
          value={name === "reference" && lacksReference ? "zero" : name}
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
      {name === SERVER && (
        <Field label="Address">
          <Input
            required
            pattern="\s*wss?://.+"
            placeholder="ws://localhost:8000"
            value={address}
            onChange={({ target }) => setServerAddress(target.value)}
            onBlur={() => choosePolicy(SERVER)}
            onKeyDown={(event) => {
              if (event.key !== "Enter") return;
              event.preventDefault();
              if (event.currentTarget.reportValidity()) choosePolicy(SERVER);
            }}
          />
        </Field>
      )}
    </>
  );
}
