// examples/snowballs on Colyseus's fixed timestep, with its own inputs, rewinding and views.
import { Room } from "@colyseus/core";
import { StateView, schema, t } from "@colyseus/schema";
import { inSight, RADIUS, step } from "./motion.js";

const SPOTS = [70, 70, 890, 570, 890, 70, 70, 570, 370, 220, 590, 420, 600, 60, 360, 580];
const [REACH, PUSH_SPEED, DIZZY_STEPS] = [RADIUS + 10, 330, 36];

// Each field has the smallest type that holds it exactly.
const fields = (types) =>
  Object.fromEntries(
    Object.entries(types).flatMap(([type, names]) =>
      names.split(" ").map((name) => [name, t[type]().default(0)]),
    ),
  );
const Body = schema(
  fields({
    float32: "x y ball_x ball_y",
    float64: "ball_dx ball_dy",
    int8: "face_x face_y dizzy reload flight",
    int16: "slide_x slide_y",
  }),
  "Body",
);
const Figure = schema(fields({ int16: "x y", int8: "dizzy" }), "Figure");
const Ball = schema(fields({ int16: "x y" }), "Ball");
const Field = schema(
  {
    hits: t.map("uint8"),
    bodies: t.map(Body).view(),
    figures: t.map(Figure).view(),
    balls: t.map(Ball).view(),
  },
  "Field",
);
const Steer = schema({ ...fields({ int8: "dx dy", int16: "aim_x aim_y" }), throw: t.boolean() }, "Steer");

export class Snowballs extends Room {
  maxClients = 8;
  state = new Field();
  inputs = this.defineInput(Steer, {
    sanitize: { dx: [-10, 10], dy: [-10, 10], aim_x: [-2000, 2000], aim_y: [-2000, 2000] },
  });
  players = [];

  onCreate() {
    this.rewind = this.allowRewindState({ maxRewindMs: 600 });
    this.rewind.attachAll(this.state.bodies, { fields: ["x", "y"] });
    this.setFixedTimestep(({ dt }) => this.tick(dt), 30);
    this.patchRate = null; // A patch goes out with each step.
  }

  onJoin(client) {
    const [id, seat] = [client.sessionId, this.players.length];
    const body = new Body({ x: SPOTS[2 * seat], y: SPOTS[2 * seat + 1], face_x: 10 });
    const [figure, ball, view] = [new Figure(), new Ball(), new StateView()];
    this.state.bodies.set(id, body);
    this.state.figures.set(id, figure);
    this.state.balls.set(String(seat), ball);
    view.add(body);
    client.view = view;
    this.players.push({ id, body, figure, ball, view, shown: new Set() });
  }

  tick(dt) {
    for (const { id, body } of this.players) {
      const steer = this.inputs.get(id).next();
      if (steer) step(body, steer, dt);
    }
    for (const player of this.players) if (player.body.flight) this.land(player);
    for (const { body, figure, ball } of this.players) {
      figure.x = Math.trunc(body.x);
      figure.y = Math.trunc(body.y);
      figure.dizzy = body.dizzy ? 1 : 0;
      ball.x = Math.trunc(body.ball_x);
      ball.y = Math.trunc(body.ball_y);
    }
    for (const player of this.players) this.look(player);
    this.broadcastPatch();
  }

  land({ id, body: thrower }) {
    const seen = this.rewind.lastSeenBy(id);
    for (const { body } of this.players) {
      const x = seen.value(body, "x") - thrower.ball_x;
      const y = seen.value(body, "y") - thrower.ball_y;
      if (x * x + y * y >= REACH * REACH || body === thrower || body.dizzy) continue;
      body.slide_x = Math.trunc(thrower.ball_dx * PUSH_SPEED);
      body.slide_y = Math.trunc(thrower.ball_dy * PUSH_SPEED);
      body.dizzy = DIZZY_STEPS;
      thrower.flight = 0;
      this.state.hits.set(id, (this.state.hits.get(id) ?? 0) + 1);
      return;
    }
  }

  look({ body: me, view, shown }) {
    const show = (thing, visible) => {
      if (visible === shown.has(thing)) return;
      shown[visible ? "add" : "delete"](thing);
      view[visible ? "add" : "remove"](thing);
    };
    for (const { body, figure, ball } of this.players) {
      if (body === me) continue;
      show(figure, inSight(me.x, me.y, body.x, body.y));
      show(ball, body.flight > 0 && inSight(me.x, me.y, body.ball_x, body.ball_y));
    }
  }
}
