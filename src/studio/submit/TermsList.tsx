import "./terms.css";
import { Fragment, type ReactNode } from "react";
import { describeTerms, originOf, type Terms } from "../../records/terms.ts";

/** What an official figure is a result of. `policyName` is known only to the page that submitted it. */
export function TermsList({ terms, policyName }: { terms: Terms; policyName?: string }): ReactNode {
  return (
    <dl className="terms">
      {describeTerms(terms).map(([label, text]) => (
        <Fragment key={label}>
          <dt className="muted">{label}</dt>
          <dd className={label === "benchmark" && originOf(terms) !== "served" ? "warn" : undefined}>
            {label === "policy" && policyName ? `${policyName}, ${text}` : text}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}
