/** Components that need no room. */

import { type ComponentProps, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { t } from "../client/language";
import { Icon, type IconName } from "./icons";

/** Joins the class names that are given. */
export const classes = (...names: (string | false | null | undefined)[]): string =>
  names.filter(Boolean).join(" ");

/** A name for use in a sentence. Unless isolated, right-to-left text reorders the words around it. */
export const isolate = (name: string): string =>
  /[\u0590-\u{10ffff}]/u.test(name) ? `\u2068${name}\u2069` : name;

interface ButtonProps extends ComponentProps<"button"> {
  kind?: "primary" | "plain" | "quiet";
  small?: boolean;
  icon?: IconName;
  /** A double click counts as one, and clicks are ignored until a promise that `onClick` returns has settled. */
  once?: boolean;
}

export function Button({ kind = "plain", small, icon, once, className, children, ...rest }: ButtonProps) {
  const [keyboardFocus, setKeyboardFocus] = useState(false);
  const [busy, setBusy] = useState(false);
  const single: ComponentProps<"button"> & { "data-once": string } = {
    "data-once": "", // For the page's guard against double clicks.
    "aria-busy": busy,
    onClick(event) {
      if (busy) return event.preventDefault();
      const outcome: unknown = rest.onClick?.(event);
      if (!(outcome instanceof Promise)) return;
      setBusy(true);
      void outcome.finally(() => setBusy(false));
    },
  };
  // A disabled element drops the focus, so the button that the keyboard is on only acts disabled.
  const resting: ComponentProps<"button"> = {
    disabled: false,
    "aria-disabled": true,
    onClick: (event) => event.preventDefault(),
  };
  return (
    <button
      type="button"
      className={classes("ph-button", `ph-${kind}`, small && "ph-small", className)}
      {...rest}
      {...(once && single)}
      {...(rest.disabled && keyboardFocus && resting)}
      onFocus={(event) => {
        setKeyboardFocus(event.target.matches(":focus-visible"));
        rest.onFocus?.(event);
      }}
      onKeyDown={(event) => {
        setKeyboardFocus(true);
        rest.onKeyDown?.(event);
      }}
      onBlur={(event) => {
        setKeyboardFocus(false);
        rest.onBlur?.(event);
      }}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** A card with an optional heading, and controls beside that. */
export function Panel(props: {
  title?: string;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}) {
  const id = useId();
  return (
    <section className={classes("ph-panel", props.className)} aria-labelledby={props.title ? id : undefined}>
      {props.title && (
        <div className="ph-panel-head">
          <h2 id={id}>{props.title}</h2>
          {props.actions}
        </div>
      )}
      {props.children}
    </section>
  );
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog(props: { title: string; onClose(): void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} className="ph-dialog ph-panel" aria-labelledby={id} onClose={props.onClose}>
      <h2 id={id}>{props.title}</h2>
      {props.children}
      <Button
        kind="quiet"
        small
        icon="close"
        className="ph-dialog-close"
        aria-label={t("Close")}
        onClick={props.onClose}
      />
    </dialog>
  );
}

/** Black or white, for a shape or large text on a #rrggbb colour. */
export function inkOn(color: string): string {
  const channel = (at: number) => (Number.parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2;
  return 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5) > 0.3 ? "#000" : "#fff";
}

export interface Someone {
  name: string;
  color: string;
  bot?: string | null;
  online?: boolean;
}

/** A player's token: a face, or a robot's head, in their colour. It is decoration, so put the name beside it. */
export function Avatar({ person, size = 32 }: { person?: Someone; size?: number }) {
  return (
    <svg
      className={classes(
        "ph-avatar",
        !person && "ph-avatar-empty",
        person?.online === false && !person.bot && "ph-away",
      )}
      viewBox="0 0 32 32"
      width={size}
      height={size}
      aria-hidden="true"
    >
      <circle cx="16" cy="16" r="15" fill={person?.color ?? "none"} />
      <path
        fill={person ? inkOn(person.color) : "currentColor"}
        fillRule="evenodd"
        d={person?.bot ? ROBOT : FACE}
      />
    </svg>
  );
}

export const PAWN = "M13.7 15.3a4.3 4.3 0 1 1 4.6 0c.2 3.3 1.4 5.2 3.7 7.2v2H10v-2c2.3-2 3.5-3.9 3.7-7.2z";
const FACE =
  "M10 12a1.8 1.8 0 0 1 3.6 0v2.5a1.8 1.8 0 0 1-3.6 0zm8.4 0a1.8 1.8 0 0 1 3.6 0v2.5a1.8 1.8 0 0 1-3.6 0zM11.5 19.5h9a4.5 4.2 0 0 1-9 0z";
const ROBOT =
  "M15 7h2v4h4a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H11a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3h4zm-3.5 8v3.5h3V15zm6 0v3.5h3V15z";

/** An avatar with its name. */
export function PlayerTag({ person, you }: { person: Someone; you?: boolean }) {
  return (
    <span className="ph-player">
      <Avatar person={person} size={24} />
      <bdi translate="no">{person.name}</bdi>
      {you && <Badge>{t("you")}</Badge>}
    </span>
  );
}

export function Badge({ tone, children }: { tone?: "good" | "warn" | "bad"; children: ReactNode }) {
  return <span className={classes("ph-badge", tone && `ph-${tone}`)}>{children}</span>;
}

export function Spinner({ label }: { label: string }) {
  return (
    <div className="ph-spinner" role="status">
      <span aria-hidden="true">
        <i />
        <i />
        <i />
      </span>
      {label}
    </div>
  );
}

/** A message that takes the place of a page or a view, with its buttons as children. */
export function Notice({ title, text, children }: { title: string; text?: string; children?: ReactNode }) {
  return (
    <div className="ph-notice" role="alert">
      <svg
        viewBox="2 2 28 25"
        width="134"
        height="120"
        aria-hidden="true"
        fill="none"
        strokeLinecap="round"
        strokeLinejoin="round"
      >
        <ellipse cx="16" cy="25" rx="10" ry="1.5" fill="var(--ph-sunken)" />
        <path d={PAWN} fill="#e0503a" stroke="#e0503a" strokeWidth="1.2" />
        <path d="M14.5 10.7v.9m3-.9v.9" stroke="#2d1f33" />
        <path d="m15.1 13.9 1.8-.3" stroke="#2d1f33" strokeWidth=".55" />
        <path d="M22.5 5.2a1.6 1.6 0 1 1 2.2 1.7q-.8.4-.9 1.2m-.2 1.8v.1" stroke="var(--ph-teal)" />
      </svg>
      <h2>{title}</h2>
      {text && <p>{text}</p>}
      <div className="ph-row">{children}</div>
    </div>
  );
}

/** 75 seconds as "1:15", an hour more as "1:01:15", and from a day up as "2d 23h". */
export function formatSeconds(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const [minutes, hours] = [Math.floor(whole / 60), Math.floor(whole / 3600)];
  const part = (count: number) => String(count % 60).padStart(2, "0");
  if (hours >= 24) return t("{days}d {hours}h", { days: Math.floor(hours / 24), hours: hours % 24 });
  return `${hours > 0 ? `${hours}:${part(minutes)}` : minutes}:${part(whole)}`;
}
