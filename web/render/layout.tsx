import { classes, Badge as Pill, Panel as Surface, t } from "playhall";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { drawAll } from "./draw";
import { usePlay } from "./play";
import { type Node, picksIn } from "./tree";

type Props<Fields = unknown> = { node: Node & Fields };
type Tone = "muted" | "good" | "warn" | "bad";

export const Column = ({ node }: Props<{ align: string }>) => (
  <div className="ph-ui-column" data-align={node.align}>
    {drawAll(node.children, true)}
  </div>
);

export const Row = ({ node }: Props<{ align: string }>) => (
  <div className="ph-ui-row" data-align={node.align}>
    {drawAll(node.children, true)}
  </div>
);

export const Panel = ({ node }: Props<{ title: string }>) => (
  <Surface title={node.title}>
    <div className="ph-ui-column">{drawAll(node.children, true)}</div>
  </Surface>
);

export const Felt = ({ node }: Props) => (
  <div className="ph-ui-felt ph-ui-column">{drawAll(node.children, true)}</div>
);

export function Sidebar({ node }: Props) {
  const [main, ...side] = drawAll(node.children, true);
  return (
    <div className="ph-ui-sidebar">
      <div className="ph-ui-column">{main}</div>
      <div className="ph-ui-column">{side}</div>
    </div>
  );
}

export const Text = ({ node }: Props<{ size?: string; tone?: Tone; announce?: boolean }>) => (
  <p
    className={classes("ph-ui-text", node.tone && `ph-${node.tone}`)}
    data-size={node.size}
    role={node.announce ? "status" : undefined}
  >
    {drawAll(node.children)}
  </p>
);

export const Heading = ({ node }: Props) => <h2 className="ph-ui-text">{drawAll(node.children)}</h2>;

export const Badge = ({ node }: Props<{ text: string; tone?: Tone }>) => (
  <Pill tone={node.tone === "muted" ? undefined : node.tone}>{node.text}</Pill>
);

export function Prompt({ node }: Props<{ title: string }>) {
  const { picked, standing } = usePlay();
  const wanted = picked.length > 0 && picksIn(node).some((pick) => standing({ t: "", on_click: pick }).lit);
  return wanted && <Question title={node.title}>{drawAll(node.children, true)}</Question>;
}

/** Asks for the next pick, and leaves the table in sight and in reach. */
export function Question({ title, children }: { title: string; children: ReactNode }) {
  const { cancel } = usePlay();
  const box = useRef<HTMLDivElement>(null);
  const id = useId();
  useEffect(() => {
    const opener = document.activeElement;
    box.current?.querySelector<HTMLElement>("[data-lit]")?.focus({ preventScroll: true });
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }, []);
  return (
    <div ref={box} className="ph-ui-question ph-panel" role="dialog" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      <div className="ph-ui-row">{children}</div>
      <button type="button" className="ph-button ph-quiet ph-small" onClick={cancel}>
        {t("Cancel")}
      </button>
    </div>
  );
}
