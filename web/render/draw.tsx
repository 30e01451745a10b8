/** What the components of all elements share: drawing what they hold, being pressed, and colours. */
import { inkOn, t, useMembers } from "playhall";
import {
  type ComponentProps,
  type ComponentType,
  type CSSProperties,
  createContext,
  useContext,
} from "react";
import { nodes } from "./drag";
import { usePlay } from "./play";
import { type Content, isNode, type Node } from "./tree";

/** The component for each kind of element. */
export const Elements = createContext<Record<string, ComponentType<never>>>({});

export function Draw({ content }: { content: Content }) {
  const elements = useContext(Elements);
  if (!isNode(content)) return content;
  const Element = elements[content.t] as ComponentType<{ node: Node }> | undefined;
  if (!Element) throw new Error(`This page cannot draw a ${content.t}. Reload it.`);
  return <Element node={content} />;
}

/** Children are known by their place. As `blocks`, bare text gets a paragraph. */
export function drawAll(children: readonly Content[] = [], blocks = false) {
  return children.map((child, at) => {
    const key = at;
    if (isNode(child) || !blocks) return <Draw key={key} content={child} />;
    return child === "" ? null : <p key={key}>{child}</p>;
  });
}

/** A button's properties. One that cannot be pressed keeps the focus, and is passed over by Tab. */
export function usePress(node: Node) {
  const play = usePlay();
  const { enabled, lit, picked, pending } = play.standing(node);
  const flag = (on: boolean | undefined) => (on ? "" : undefined);
  return {
    type: "button",
    ref: (element: HTMLButtonElement | null) => void (element && nodes.set(element, node)),
    tabIndex: enabled ? 0 : -1,
    "aria-disabled": !enabled,
    "aria-pressed": picked || undefined,
    "aria-busy": pending || undefined,
    "data-lit": flag(lit),
    "data-target": flag(lit && play.picked.length > 0),
    "data-drags": flag(enabled && play.leadsOn(node)),
    "data-marked": flag(node.marked),
    onClick: () => play.press(node),
  } as const;
}

/** A button if the element has an `on_click`, and otherwise a picture, or with no name, plain content. */
export function Pressable({ node, name, ...rest }: { node: Node; name?: string } & ComponentProps<"span">) {
  const press = usePress(node);
  if (node.on_click) return <button {...(rest as object)} {...press} aria-label={name} />;
  return (
    <span {...rest} {...(name && { role: "img", "aria-label": name })} data-marked={press["data-marked"]} />
  );
}

const PALETTE = new Map(
  Object.entries({
    red: "#c93a2b",
    orange: "#f08c2e",
    yellow: "#f5c542",
    green: "#277d48",
    teal: "#0d7a75",
    blue: "#2f66c9",
    purple: "#7d4bb5",
    brown: "#84552f",
    black: "#2f2935",
    grey: "#a9a3ad",
    white: "#f8f0de",
  }),
);

const COLOR_NAMES = new Map(
  Object.entries({
    red: t("red"),
    orange: t("orange"),
    yellow: t("yellow"),
    green: t("green"),
    teal: t("teal"),
    blue: t("blue"),
    purple: t("purple"),
    brown: t("brown"),
    black: t("black"),
    grey: t("grey"),
    white: t("white"),
  }),
);

/** A colour as the variables `--fill` and `--on-fill`, and what to call it. */
export function useColor(color: string | undefined): { style?: CSSProperties; name: string } {
  const { people } = useMembers();
  if (!color) return { name: "" };
  const person = Object.hasOwn(people, color) ? people[color] : undefined;
  // Anything else is taken for a player who has left.
  const fill = PALETTE.get(color) ?? person?.color ?? (/^#[\da-f]{6}$/i.test(color) ? color : "#a9a3ad");
  const style = { "--fill": fill, "--on-fill": inkOn(fill) } as CSSProperties;
  return { style, name: COLOR_NAMES.get(color) ?? (person ? t("{name}'s", { name: person.name }) : "") };
}
