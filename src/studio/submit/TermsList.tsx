import "./terms.css";
import { Fragment, type ReactNode } from "react";
import { describeTerms, originOf, type Terms } from "../../records/terms.ts";

interface TermsListProps {
  terms: Terms;
  policyName?: string;
  /** What `useWorst` says of a result. */
  worst?: string;
  /** The labels of lines to leave out. */
  except?: string[];
}

/** A hash keeps to one line, and a click selects all of it. */
function withHashes(text: string): ReactNode {
  return text.split(/([0-9a-f]{64})/).map((part, place) =>
    place % 2 === 0 ? (
      part
    ) : (
      <span key={place} className="hash truncate" title={part}>
        {part}
      </span>
    ),
  );
}

/** What an official figure is a result of. */
export function TermsList({ terms, policyName, worst, except = [] }: TermsListProps): ReactNode {
  const lines = describeTerms(terms);
  if (worst) lines.push(["worst", worst]);
  return (
    <dl className="terms">
      {lines
        .filter(([label]) => !except.includes(label))
        .map(([label, text]) => (
          <Fragment key={label}>
            <dt className="muted">{label}</dt>
            <dd className={label === "benchmark" && originOf(terms) !== "served" ? "warn" : undefined}>
              {label === "policy" && policyName && !text.startsWith("builtin:") && `${policyName}, `}
              {withHashes(text)}
            </dd>
          </Fragment>
        ))}
    </dl>
  );
}
