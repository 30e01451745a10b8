// The view: a function of the room's state. Save this file, and open pages follow.
import { html, Panel, PlayAgain, PlayerTag, useRoom, useTitle } from "playhall";

const NUMBERS = Array.from({ length: 100 }, (_, index) => index + 1);

export default function View() {
  const { state, members, you, send } = useRoom();
  const { turn, low, high } = state.table;
  const name = (player) => (player === you ? "You" : (members.people[player]?.name ?? "Someone"));
  useTitle(turn === you && "Your turn");

  let status = turn === you ? "Your turn" : `${name(turn)} is guessing`;
  if (members.phase === "finished") status = `${name(members.winners[0])} found it: ${low}`;

  return html`
    <${Panel} className="ph-stack">
      <h2 aria-live="polite">${status}</h2>
      <div className="ph-row">
        ${members.seats.map((id) => html`<${PlayerTag} key=${id} person=${members.people[id]} you=${id === you} />`)}
      </div>
      <div className="numbers" role="group" aria-label="Guess the secret number">
        ${NUMBERS.map((number) => {
          const possible = low <= number && number <= high;
          return html`
            <button key=${number} type="button" className=${possible ? "possible" : ""}
              disabled=${!possible || turn !== you} onClick=${() => send("Guess", { number })}>${number}</button>`;
        })}
      </div>
      <${PlayAgain} />
    <//>`;
}
