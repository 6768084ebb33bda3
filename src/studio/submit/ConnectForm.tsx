import { Plug } from "lucide-react";
import { type ReactNode, useState } from "react";
import { launch } from "../app/launch.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Field, Input } from "../ui/inputs.tsx";
import { connect, useEvaluator } from "./evaluator-store.ts";

export function ConnectForm(): ReactNode {
  const { url: lastUrl, connecting, failure } = useEvaluator();
  const [typedUrl, setUrl] = useState<string>();
  const [token, setToken] = useState("");
  const url = typedUrl ?? lastUrl;
  return (
    <form
      className="stack"
      onChange={() => useEvaluator.setState({ failure: undefined })}
      onSubmit={(event) => {
        event.preventDefault();
        connect(url, token);
      }}
    >
      {failure ? (
        <Notice tone="bad">{failure}</Notice>
      ) : (
        <p className="muted">An evaluator scores a policy on seeds that nobody has seen, and signs the result.</p>
      )}
      <div className="submit-fields">
        <Field label="Evaluator address">
          <Input
            required
            placeholder="http://127.0.0.1:50051"
            value={url}
            onChange={(event) => setUrl(event.target.value)}
          />
        </Field>
        <Field label="Token">
          <Input
            type="password"
            placeholder={launch.token && url === location.origin ? "This studio's own" : ""}
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        </Field>
      </div>
      <div className="row">
        <Button type="submit" variant="primary" icon={Plug}>
          Connect
        </Button>
        {connecting && <span className="muted">Connecting…</span>}
      </div>
    </form>
  );
}
