import { html, useYou } from "playhall";

export default function Meter({ value }) {
  return html`<label>${useYou() && "Distance "}<meter max="4" value=${value} /></label>`;
}
