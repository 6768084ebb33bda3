import type { ReactNode } from "react";
import { usePreview } from "../preview/preview-store.ts";
import { ConfigPreview } from "./ConfigPreview.tsx";

/** Chooses the env_config that the viewport, practice runs and a submission of the edited benchmark use. */
export default function ParametersPanel(): ReactNode {
  const manifest = usePreview((state) => state.benchmark?.manifest);
  const envConfig = usePreview((state) => state.envConfig);
  if (!manifest) return <p className="empty">Open a valid benchmark to choose its parameters.</p>;
  return (
    <ConfigPreview
      manifest={manifest}
      value={envConfig}
      onChange={(value) => usePreview.setState({ envConfig: value })}
    />
  );
}
