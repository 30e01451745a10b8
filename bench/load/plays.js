// What the players do. Each play counts into `tally`, and returns a function that stops it and checks the end.
import { setTimeout as sleep } from "node:timers/promises";

const SETTLE_MS = 20_000;
const CELL_STRIDE = 7919; // A prime, so that every cell gets its turn.

export async function eventually(check, complaint) {
  for (const deadline = Date.now() + SETTLE_MS; !check(); await sleep(20)) {
    if (Date.now() > deadline) throw new Error(complaint);
  }
}

/** Calls `act(0)`, `act(1)` and so on at an even rate, and notes how late the generator was for each. */
function pace(perSecond, tally, act) {
  const start = performance.now();
  let count = 0;
  const timer = setInterval(() => {
    for (const now = performance.now(); start + (count * 1000) / perSecond <= now; count++) {
      tally.lateness.push(now - start - (count * 1000) / perSecond);
      act(count);
    }
  }, 1);
  return () => clearInterval(timer);
}

/**
 * One command in flight per room, which ends when every member has seen its effect and the sender has
 * its answer. At a set rate, a command that had to wait for its room is timed from when it was due.
 */
function turns(rooms, { rate, cells }, tally) {
  let stopped = false;
  const tables = rooms.map(({ players }) => {
    const due = [];
    const waiting = new Set();
    let turn = 0;
    let cell;
    const send = () => {
      cell = (turn * CELL_STRIDE) % cells;
      for (const player of players) waiting.add(player);
      players[turn++ % 2].place(cell);
    };
    const ask = () => due.push(performance.now()) === 1 && send();
    for (const player of players) {
      player.onChange = () => {
        const board = player.board();
        if (board.turn < turn || !player.settled() || !waiting.delete(player)) return;
        if (board.turn !== turn || board.cells[cell] !== turn)
          throw new Error(`Wrong board at turn ${turn}.`);
        if (player === players[(turn - 1) % 2]) tally.latencies.push(performance.now() - due[0]);
        if (waiting.size) return;
        tally.commands += 1;
        due.shift();
        if (stopped) due.length = 0;
        else if (due.length) send();
        else if (!rate) ask();
      };
    }
    return { ask, due };
  });
  const stopPace = rate ? pace(rate, tally, (count) => tables[count % tables.length].ask()) : () => {};
  if (!rate) for (const table of tables) table.ask();
  return () => {
    stopped = true;
    stopPace();
    return eventually(() => tables.every(({ due }) => !due.length), "Some commands were never answered.");
  };
}

function seeded(seed) {
  let state = seed * 7919 + 1;
  return (range) => {
    state = (state * 48271) % 2147483647;
    return state % range;
  };
}

/** A seeded walk on a field of 1,000 by 1,000, which changes both coordinates at each step. */
function walk(seed, steps) {
  const draw = seeded(seed);
  const step = (from) => (from + 1000 + (1 + draw(20)) * (draw(2) ? 1 : -1)) % 1000;
  const path = [[draw(1000), draw(1000)]];
  while (path.length < steps) path.push(path.at(-1).map(step));
  return path;
}

function crowd(rooms, { rate, members }, tally) {
  const steps = 100;
  const paths = rooms[0].players.map((player, seat) =>
    walk(seat, steps).map((position) => ({ position, frame: player.moveFrame(...position) })),
  );
  const everyone = rooms.flatMap((room) => room.players);
  for (const player of everyone) player.onChange = () => tally.updates++;
  const stopPace = pace(rate, tally, (count) => {
    const seat = Math.floor(count / rooms.length) % members;
    const player = rooms[count % rooms.length].players[seat];
    const { position, frame } = paths[seat][Math.floor(count / everyone.length) % steps];
    player.position = position;
    player.socket.write(frame);
    tally.commands += 1;
  });
  const sees = (viewer, other) => String(viewer.positionOf(other)) === String(other.position);
  const agree = ({ players }) => players.every((viewer) => players.every((other) => sees(viewer, other)));
  return () => {
    stopPace();
    return eventually(() => rooms.every(agree), "Some players do not see where the others stopped.");
  };
}

/** Everyone sends an input for each step: they run, turn twice a second, and throw about once a second. */
async function snowballs(rooms, { rate }, tally) {
  const everyone = rooms.flatMap((room) => room.players);
  for (const player of everyone) player.start();
  await eventually(() => everyone.every((player) => player.playing()), "A game did not start.");
  const runners = everyone.map((player, index) => {
    let [taken, arrived, quickest] = [0, 0, Infinity];
    player.onChange = () => {
      if (player.taken() === taken) return;
      const now = performance.now();
      // Against the room's clock, and the quickest that any step has come.
      quickest = Math.min(quickest, now - player.ms);
      tally.latencies.push(now - player.ms - quickest);
      if (taken) tally.gaps.push(now - arrived);
      tally.commands += player.taken() - taken;
      tally.updates += 1;
      tally.rivals += player.rivalsInSight();
      [taken, arrived] = [player.taken(), now];
    };
    return { player, draw: seeded(index + 1), way: {}, step: 0 };
  });
  const stopPace = pace(rate, tally, (count) => {
    const runner = runners[(count * CELL_STRIDE) % runners.length];
    const { player, draw } = runner;
    if (draw(15) === 0) runner.way = { dx: 10 * draw(3) - 10, dy: 10 * draw(3) - 10 };
    const aim = draw(20) === 0 && { throw: true, aim_x: draw(601) - 300, aim_y: draw(601) - 300 };
    player.steer({ ...runner.way, ...aim }, ++runner.step);
  });
  return () => {
    stopPace();
    tally.hits = rooms.flatMap(({ players }) => players[0].hits()).reduce((sum, hits) => sum + hits, 0);
    return eventually(
      () => runners.every(({ player, step }) => player.taken() === step),
      "Some inputs were never consumed.",
    );
  };
}

export const plays = { turns, crowd, snowballs, idle: () => () => {} };
