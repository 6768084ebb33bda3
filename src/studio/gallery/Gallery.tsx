import "./gallery.css";
import { CopyPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { attempt } from "../ui/toasts.ts";
import { PathDialog } from "../workspace/PathDialog.tsx";
import { gallerySections } from "./gallery-entries.ts";
import { TEMPLATES, type Template } from "./templates.ts";

export default function Gallery({ onClose }: { onClose(): void }): ReactNode {
  const [template, setTemplate] = useState<Template>();

  function closeAnd(action: () => unknown): () => void {
    return () => {
      onClose();
      attempt(action);
    };
  }

  if (template)
    return (
      <PathDialog
        title={`New ${template.title.toLowerCase()}`}
        label="Name"
        verb="Create"
        initial={template.name}
        onAccept={template.create}
        onClose={onClose}
      />
    );
  return (
    <Dialog title="Gallery" width={960} onClose={onClose}>
      <h3 className="heading">New from a template</h3>
      <ul className="templates">
        {TEMPLATES.map((each) => (
          <li key={each.title}>
            <button type="button" className="card" onClick={() => setTemplate(each)}>
              <strong className="row">
                <each.icon />
                {each.title}
              </strong>
              <span className="muted">{each.description}</span>
            </button>
          </li>
        ))}
      </ul>
      {gallerySections().map(({ title, entries }) => (
        <section key={title} className="stack" aria-label={title}>
          <h3 className="heading">{title}</h3>
          <ul className="gallery">
            {entries.map(({ name, description, picture, open, copyAgain }) => (
              <li key={name}>
                <button type="button" className="card" onClick={closeAnd(open)}>
                  {picture && <img src={picture} alt="" />}
                  <strong>{name.slice(name.indexOf("/") + 1)}</strong>
                  <span className="muted">{description}</span>
                </button>
                {copyAgain && (
                  <IconButton icon={CopyPlus} label={`Make another copy of ${name}`} onClick={closeAnd(copyAgain)} />
                )}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </Dialog>
  );
}
