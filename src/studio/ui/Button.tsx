import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface ButtonProps extends Omit<ComponentProps<"button">, "className"> {
  icon?: LucideIcon;
  /** `danger` confirms a loss that cannot be undone. */
  variant?: "primary" | "danger" | "quiet";
}

export function Button({ icon: Icon, variant, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${variant ?? ""}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ComponentProps<"button">, "className" | "children"> {
  icon: LucideIcon;
  /** Its name and its tooltip. */
  label: string;
  /** Makes it a toggle. */
  pressed?: boolean;
}

export function IconButton({ icon: Icon, label, pressed, ...rest }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="button quiet icon"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      {...rest}
    >
      <Icon />
    </button>
  );
}
