import { Badge, Button, classes } from "playhall";
import { type ReactNode, useState } from "react";

const CHILDREN_AT_ONCE = 100;
const PREVIEW_LENGTH_MAX = 80;

type Path = readonly (string | number)[];

interface TreeProps {
  value: object;
  /** Paths under this node that the step changed. They are marked, and open by themselves. */
  changed?: Path[];
  /** Words to show beside a key, such as a player's name beside their id. */
  labels?: Record<string, string>;
  badges?: Record<string, string>;
}

const childrenOf = (value: object): [unknown, unknown][] =>
  value instanceof Map ? [...value] : Object.entries(value instanceof Set ? [...value] : value);

/** A state as nested, foldable lists. Only what is open is drawn. */
export function Tree({ value, changed = [], labels = {}, badges = {} }: TreeProps) {
  const [limit, setLimit] = useState(CHILDREN_AT_ONCE);
  const children = childrenOf(value);
  return (
    <ul className="ph-tree">
      {children.slice(0, limit).map(([raw, child]) => {
        const key = String(raw);
        const below = changed.filter((path) => String(path[0]) === key).map((path) => path.slice(1));
        const label = (
          <>
            <span className="ph-tree-key">{key}</span>
            {Object.hasOwn(labels, key) && <bdi className="ph-muted">{labels[key]}</bdi>}
            {Object.hasOwn(badges, key) && <Badge>{badges[key]}</Badge>}
          </>
        );
        return <Node key={key} label={label} value={child} changed={below} labels={labels} />;
      })}
      {children.length > limit && (
        <li>
          <Button small kind="quiet" onClick={() => setLimit(limit * 4)}>
            Show more of {children.length}
          </Button>
        </li>
      )}
    </ul>
  );
}

function Node(props: { label: ReactNode; value: unknown; changed: Path[]; labels: Record<string, string> }) {
  const { label, value, changed, labels } = props;
  const [chosen, setChosen] = useState<boolean>();
  const mark = changed.some((path) => path.length === 0) && "ph-tree-changed";
  if (typeof value !== "object" || value === null || childrenOf(value).length === 0) {
    return (
      <li className={classes("ph-tree-line", mark)}>
        {label}
        <span className={`ph-tree-${typeof value}`}>{JSON.stringify(value) ?? "undefined"}</span>
        {typeof value === "string" && Object.hasOwn(labels, value) && (
          <bdi className="ph-muted">{labels[value]}</bdi>
        )}
      </li>
    );
  }
  const open = chosen ?? changed.some((path) => path.length > 0);
  return (
    <li>
      <button
        type="button"
        className={classes("ph-tree-line", mark)}
        aria-expanded={open}
        onClick={() => setChosen(!open)}
      >
        {label}
        {!open && <span className="ph-tree-preview">{preview(value)}</span>}
      </button>
      {open && <Tree value={value} changed={changed} labels={labels} />}
    </li>
  );
}

function preview(value: object): string {
  const children = childrenOf(value).slice(0, 20);
  const short = (child: unknown) =>
    typeof child === "object" && child !== null
      ? Array.isArray(child)
        ? "[…]"
        : "{…}"
      : JSON.stringify(child);
  const listed = Array.isArray(value) || value instanceof Set;
  const text = children.map(([key, child]) => (listed ? short(child) : `${key}: ${short(child)}`)).join(", ");
  return `${listed ? "[" : "{"}${text.length > PREVIEW_LENGTH_MAX ? `${text.slice(0, PREVIEW_LENGTH_MAX)}…` : text}${listed ? "]" : "}"}`;
}
