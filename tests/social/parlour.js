import { html } from "playhall";
import { Chat, Poll, RoomSettings, Scoreboard } from "playhall/social";

export default function View() {
  return html`<div className="ph-stack">
    <${Poll} />
    <${Scoreboard} actions=${html`<${RoomSettings} />`} />
    <${Chat} />
  </div>`;
}
