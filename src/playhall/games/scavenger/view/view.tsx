/** Scavenger's view. three.js is in the `play` chunk, which only a browser with WebGL fetches. */
import { Button, Notice, t, usePage } from "playhall";
import { lazy, useState } from "react";
import "./view.css";

export const layout = "full";
export const waitingRoom = false;

const Play = lazy(() => import("./play"));

function hasWebGL(): boolean {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

export default function View() {
  const [drawable] = useState(hasWebGL);
  const { go } = usePage();
  if (drawable) return <Play />;
  return (
    <Notice
      title={t("Scavenger needs WebGL")}
      text={t(
        "This browser cannot draw in 3D. Turn on graphics acceleration in its settings, or try another browser.",
      )}
    >
      <Button kind="primary" onClick={() => go("")}>
        {t("Choose another game")}
      </Button>
    </Notice>
  );
}
