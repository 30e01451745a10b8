import {
  Button,
  Countdown,
  chime,
  html,
  Panel,
  PlayAgain,
  PlayerTag,
  SoundSwitch,
  useAction,
  useSelect,
  useSession,
} from "playhall";
import { Canvas, useHeldKeys, useSteering } from "playhall/ticks";
import { useMemo, useSyncExternalStore } from "react";
import { Painter } from "./art.js";
import { Controls } from "./controls.js";

export const layout = "full";

const BALL = "*"; // Before a snowball's name, which no player's id has.
const upright = matchMedia("(orientation: portrait)");
/** On an upright screen the field is drawn with its axes swapped. Swapping again leads back. */
const turned = ([x, y]) => (upright.matches ? [y, x] : [x, y]);

function onTurn(listener) {
  upright.addEventListener("change", listener);
  return () => upright.removeEventListener("change", listener);
}

function moving({ sight }) {
  const balls = Object.entries(sight.balls).map(([name, point]) => [BALL + name, point]);
  return { ...sight.figures, ...Object.fromEntries(balls) };
}

function Arena() {
  const { store } = useSession();
  const held = useHeldKeys();
  useSyncExternalStore(onTurn, () => upright.matches);
  const size = () => turned(store.snapshot().state.field.size);
  const [controls, painter] = useMemo(() => [new Controls(size), new Painter()], [store]);

  function input() {
    const { way, target, ahead } = controls.read(held);
    const [dx, dy] = turned(way).map((part) => Math.round(part * 10));
    if (!target && !ahead) return { dx, dy };
    const me = steering.own();
    const [x, y] = target ? turned(target) : [me.x + me.face_x, me.y + me.face_y];
    const whole = (part) => Math.max(-2000, Math.min(2000, Math.round(part)));
    return { dx, dy, throw: true, aim_x: whole(x - me.x), aim_y: whole(y - me.y) };
  }
  const steering = useSteering({ input, own: (state) => state.body, others: moving, jump: 400 });

  function draw(pen) {
    const { state, you } = store.snapshot();
    const { people, seats, phase } = state.members;
    const figures = [];
    const balls = new Map();
    const add = (id, point, more) => {
      const [x, y] = turned(point);
      if (people[id]) figures.push({ id, x, y, color: people[id].color, name: people[id].name, ...more });
    };
    for (const [id, point] of Object.entries(steering.others())) {
      if (!id.startsWith(BALL)) add(id, point, { dizzy: point[2] > 0.5 });
      else if (phase === "playing") balls.set(id, turned(point));
    }
    const me = seats.includes(you) ? steering.own() : null;
    if (me) add(you, [me.x, me.y], { own: true, dizzy: me.dizzy > 0, armed: !me.reload && !me.dizzy });
    if (me?.flight && phase === "playing") balls.set(you, turned([me.ball_x, me.ball_y]));
    const walls = state.field.walls.map((wall) => [...turned(wall), ...turned(wall.slice(2))]);
    const eye = me && phase === "playing" && turned([me.x, me.y]);
    painter.paint(pen, { size: size(), walls, figures, balls, eye, controls });
  }

  const [width, height] = size();
  return html`
    <div className="arena">
      <${Canvas} width=${width} height=${height} draw=${draw} ...${controls.listeners}
        aria-label="A snowy field with walls of ice"
        style=${{ width: `min(100cqw, 100cqh * ${width / height})` }} />
    </div>`;
}

function Scores() {
  const { hits, deadline } = useSelect((state) => state.field);
  const { people, seats, phase } = useSelect((state) => state.members);
  const you = useSelect((_, you) => you);
  const ranked = seats.toSorted((one, other) => (hits[other] ?? 0) - (hits[one] ?? 0));
  return html`
    <div className="scores">
      <${Countdown} deadline=${phase === "playing" ? deadline : null} />
      <ol aria-label="Hits">
        ${ranked.map(
          (id) => html`
            <li key=${id} className=${id === you ? "own" : ""}>
              <${PlayerTag} person=${people[id]} you=${id === you} />
              <b key=${hits[id]}>${hits[id] ?? 0}</b>
            </li>`,
        )}
      </ol>
      <${SoundSwitch} />
    </div>`;
}

export default function View() {
  const { send, live } = useSession();
  const { people, seats, phase, winners } = useSelect((state) => state.members);
  const goal = useSelect((state) => state.settings.hits);
  const you = useSelect((_, you) => you);
  useAction("Hit", ({ by, victim }) => {
    if (by === you) chime([660, 880]);
    if (victim === you) chime([220]);
  });
  const names = winners.map((id) => (id === you ? "You" : (people[id]?.name ?? "Someone")));
  const watching = html`Watchers see nobody until the end. <${Button} small onClick=${() => send("Sit")}>Join in<//>`;
  const help = html`
    <span className="by-keys">Run with WASD or the arrows. Click to throw, or press Space.</span>
    <span className="by-touch">Drag to run. Tap to throw.</span> First to ${goal} wins.`;
  return html`
    <div className="snowballs">
      <${Scores} />
      <${Arena} />
      ${live && html`<p className="ph-muted hint">${seats.includes(you) ? help : watching}</p>`}
      ${
        phase === "finished" &&
        html`
          <${Panel} className="ph-stack ending">
            <h2 aria-live="polite">${names.length ? `${new Intl.ListFormat("en").format(names)} won` : "Nobody was hit"}</h2>
            <${PlayAgain} />
          <//>`
      }
    </div>`;
}
