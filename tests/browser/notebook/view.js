import { Button, Dialog, html, useClock, useKeys, usePage, useRoom } from "playhall";
import { useState } from "react";

export default function View() {
  const { state, members, send } = useRoom();
  const { go, share } = usePage();
  const [things, setThings] = useState(["apple", "bell", "comb"]);
  const [dialog, setDialog] = useState(null);
  const write = (text) => send("Write", { text });
  const drop = (thing) => setThings(things.filter((each) => each !== thing));
  const { lines } = state.book;
  Object.assign(window, { send, go, share });
  useKeys(Object.fromEntries(["1", "e", "escape"].map((key) => [key, () => write(key)])));
  return html`
    <p id="lines">Lines: ${lines.join(" ")}</p>
    <p id="mixed">${lines.length === 1 && html`<b>One </b>`}${lines.length < 2 && "few "}so far</p>
    <p id="online">${Object.values(members.people).filter(({ online }) => online).length}</p>
    <p role="timer">${useClock((now) => Math.floor(now * 10))}</p>
    <div className="ph-row">
      <${Button} onClick=${() => write("again")}>Again<//>
      <${Button} once onClick=${() => write("once")}>Once<//>
      <${Button} onClick=${() => setDialog("unsaved")}>Open<//>
    </div>
    <div id="things" className="ph-stack">
      ${things.map((thing) => html`<button key=${thing} onClick=${() => drop(thing)}>${thing}</button>`)}
    </div>
    <div id="stick" style=${{ height: 100, touchAction: "none" }} />
    ${
      dialog &&
      html`<${Dialog} title="Options" onClose=${() => setDialog(null)}>
        ${dialog === "unsaved" && html`<${Button} onClick=${() => setDialog("saved")}>Save<//>`}
      <//>`
    }`;
}
