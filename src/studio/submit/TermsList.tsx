import "./terms.css";
import { Fragment, type ReactNode } from "react";
import { describeTerms, originOf, type Terms } from "../../records/terms.ts";

interface TermsListProps {
  terms: Terms;
  policyName?: string;
  /** The labels of lines to leave out. */
  except?: string[];
}

/** What an official figure is a result of. */
export function TermsList({ terms, policyName, except = [] }: TermsListProps): ReactNode {
  return (
    <dl className="terms">
      {describeTerms(terms)
        .filter(([label]) => !except.includes(label))
        .map(([label, text]) => (
          <Fragment key={label}>
            <dt className="muted">{label}</dt>
            <dd className={label === "benchmark" && originOf(terms) !== "served" ? "warn" : undefined}>
              {label === "policy" && policyName && !text.startsWith("builtin:") ? `${policyName}, ${text}` : text}
            </dd>
          </Fragment>
        ))}
    </dl>
  );
}
