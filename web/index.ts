/** What a view imports as "playhall". */
import htm from "htm";
import { createElement } from "react";

export * from "./client";
export * from "./react/page";
export * from "./react/room";
export * from "./react/view";
export * from "./ui/basics";
export * from "./ui/game";
export * from "./ui/icons";
export * from "./ui/sound";

/** JSX without a compiler: html`<${Button} onClick=${roll}>Roll<//>`. */
export const html = htm.bind(createElement);
