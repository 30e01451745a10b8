import { Button, clientSlice, html, Panel, Rewatch, useDispatch, useRoom, useSlice } from "playhall";

const trail = clientSlice("trail", "", (value, action) => {
  if (action.name === "Marked") return `${value}m`;
  return action.name === "Added" ? `${value}a` : value;
});

export default function View() {
  const { state, send } = useRoom();
  const dispatch = useDispatch();
  const { pile, hand } = state;
  return html`
    <${Panel} title="The pile">
      <p>Total ${pile.total}</p>
      <p>Cards: ${hand.cards.join(" ") || "none"}</p>
      <p>Trail: ${useSlice(trail) || "none"}</p>
      <div className="ph-row">
        <${Button} onClick=${() => send("Add", { amount: 2 })}>Add two<//>
        <${Button} onClick=${() => send("Add", { amount: 0 })}>Add nothing<//>
        <${Button} onClick=${() => send("Draw", { card: "ace" })}>Draw<//>
        <${Button} onClick=${() => dispatch({ name: "Marked" })}>Mark<//>
        ${!pile.open && html`<${Rewatch} round=${pile.round} />`}
      </div>
    <//>`;
}
