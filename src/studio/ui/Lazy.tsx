import { Component, type ReactNode, Suspense } from "react";
import { messageOf } from "../../core/error.ts";
import { Button } from "./Button.tsx";
import { Notice } from "./feedback.tsx";

interface LazyProps {
  name: string;
  /** Shows nothing while it loads. */
  quiet?: boolean;
  children: ReactNode;
}

/** Holds a part that loads on demand. If it fails, the rest of the studio carries on. */
export class Lazy extends Component<LazyProps, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { name, quiet, children } = this.props;
    if (this.state.failure === undefined)
      return <Suspense fallback={!quiet && <div className="empty">Loading the {name}…</div>}>{children}</Suspense>;
    return (
      <div className="padded">
        <Notice tone="bad" actions={<Button onClick={() => location.reload()}>Reload</Button>}>
          The {name} stopped: {this.state.failure}
        </Notice>
      </div>
    );
  }
}
