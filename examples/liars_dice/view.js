import { Button, Countdown, html, Panel, PlayAgain, PlayerTag, useRoom, useTitle } from "playhall";
import { useState } from "react";

const FACES = [1, 2, 3, 4, 5, 6];
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** Face 0 is a die under someone else's cup. */
function Die({ face, dim }) {
  return html`
    <svg className=${`die ${face ? "" : "hidden"} ${dim ? "dim" : ""}`} viewBox="0 0 12 12"
      role="img" aria-label=${face || "hidden die"}>
      ${PIPS[face].map((at) => html`<circle key=${at} cx=${3 + (at % 3) * 3} cy=${3 + Math.floor(at / 3) * 3} r="1.15" />`)}
    </svg>`;
}

function Row({ player, dice, only, active }) {
  const { members, you } = useRoom();
  const person = members.people[player];
  return html`
    <li className=${active ? "seat active" : "seat"}>
      ${person ? html`<${PlayerTag} person=${person} you=${player === you} />` : "Someone who left"}
      <span className="dice">
        ${dice.map((face, at) => html`<${Die} key=${at} face=${face} dim=${only && face !== only} />`)}
        ${dice.length === 0 && "Out"}
      </span>
    </li>`;
}

function Bidding({ bid, total }) {
  const { send } = useRoom();
  const least = bid ? bid.count + (bid.face === 6 ? 1 : 0) : 1;
  const [count, setCount] = useState(least);
  const allowed = (face) => count <= total && (!bid || count > bid.count || face > bid.face);
  return html`
    <div className="ph-row">
      <${Button} aria-label="Fewer dice" disabled=${count <= least} onClick=${() => setCount(count - 1)}>−<//>
      <output className="bid">${count} ×</output>
      <${Button} aria-label="More dice" disabled=${count >= total} onClick=${() => setCount(count + 1)}>+<//>
    </div>
    <div className="faces">
      ${FACES.map(
        (face) => html`
          <button key=${face} type="button" aria-label=${`Bid ${count} × ${face}`} disabled=${!allowed(face)}
            onClick=${() => send("Bid", { count, face })}><${Die} face=${face} dim=${!allowed(face)} /></button>`,
      )}
    </div>
    ${bid && html`<${Button} kind="primary" onClick=${() => send("Call")}>Liar!<//>`}`;
}

function LastRound({ last: [turn, { loser, cups }], name }) {
  const [bidder, bid] = Object.keys(cups).length > 0 ? turn.bid : [];
  const found = Object.values(cups)
    .flat()
    .filter((face) => face === bid.face).length;
  const why = bid
    ? `${name(bidder)} bid ${bid.count} × ${bid.face}, and the cups held ${found}.`
    : "No call came.";
  return html`
    <${Panel} title="Last round">
      <p role="status">${why} ${name(loser)} lost the round.</p>
      <ul className="cups">
        ${Object.entries(cups).map(([id, dice]) => html`<${Row} key=${id} player=${id} dice=${dice} only=${bid.face} />`)}
      </ul>
    <//>`;
}

export default function View() {
  const { state, members, you } = useRoom();
  const { counts, turn, last } = state.table;
  const [bidder, bid] = turn.bid ?? [];
  const name = (player) => (player === you ? "You" : (members.people[player]?.name ?? "Someone"));
  const diceOf = (player) => (player === you ? state.cup.dice : Array(counts[player] ?? 0).fill(0));
  const total = members.seats.flatMap(diceOf).length;
  const over = members.phase === "finished";
  useTitle(turn.player === you && "Your turn");

  let status = turn.player === you ? "Your turn" : `${name(turn.player)} is thinking`;
  if (over) status = `${name(members.winners[0])} won`;

  return html`
    <div className="ph-stack">
      <ul className="cups felt" aria-label="The table">
        ${members.seats.map((id) => html`<${Row} key=${id} player=${id} dice=${diceOf(id)} active=${id === turn.player} />`)}
      </ul>
      <${Panel} className="ph-stack bidding">
        <div className="ph-row"><h2 aria-live="polite">${status}</h2><${Countdown} deadline=${turn.deadline} /></div>
        ${bid && html`<p className="bid">${name(bidder)} bid ${bid.count} × <${Die} face=${bid.face} /></p>`}
        ${!bid && !over && html`<p className="ph-muted">At least how many of the ${total} dice show which face?</p>`}
        ${turn.player === you && html`<${Bidding} key=${turn.deadline} bid=${bid} total=${total} />`}
        <${PlayAgain} />
      <//>
      ${last && (over || total < members.seats.length * 5) && html`<${LastRound} last=${last} name=${name} />`}
    </div>`;
}
