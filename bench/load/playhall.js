import { Socket } from "./socket.js";

function applyPatch(state, patch) {
  for (const operation of patch) {
    const path = operation[0];
    const key = path[path.length - 1];
    let node = state;
    for (let i = 0; i < path.length - 1; i++) node = node[path[i]];
    if (operation.length === 1) delete node[key];
    else if (operation.length === 2) node[key] = operation[1];
    else node[key].splice(operation[1], operation[2], ...operation[3]);
  }
}

// An inflated tick is one buffer for all the players of a room, so it is parsed once.
let last = {};

function parse(bytes) {
  if (bytes !== last.bytes) last = { bytes, message: JSON.parse(bytes.toString()) };
  return last.message;
}

export function join(port, game, room) {
  return new Promise((resolve) => {
    let sent = 0;
    let acknowledged = 0;
    const player = {
      state: null,
      onChange() {},
      board: () => player.state.board,
      settled: () => acknowledged === sent,
      place: (cell) => socket.send(`{"t":"command","id":${++sent},"name":"Place","args":{"cell":${cell}}}`),
      moveFrame: (x, y) => socket.frame(`{"t":"command","name":"Move","args":{"x":${x},"y":${y}}}`),
      positionOf: (other) => player.state.crowd.at[other.id],
      start: () => socket.send(`{"t":"command","id":${++sent},"name":"Start","args":{}}`),
      steer(args, step) {
        const seen = Math.round(player.ms - 100) / 1000;
        socket.send(JSON.stringify({ t: "command", name: "Steer", args, step, seen }));
      },
      playing: () => player.state.members.phase === "playing",
      taken: () => player.state.playhall_input.taken,
      rivalsInSight: () => Object.keys(player.state.sight.figures).length,
      hits: () => Object.values(player.state.field.hits),
    };
    const hello = () => socket.send('{"t":"hello","token":null,"tab":"load"}');
    const socket = new Socket(port, `/v1/rooms/${game}/room-${room.number}`, hello, (bytes) => {
      const message = parse(bytes);
      if (message.t === "update") {
        applyPatch(player.state, message.patch);
        player.ms = message.at * 1000;
      } else if (message.t === "ack" && message.id === acknowledged + 1) {
        acknowledged += 1;
      } else if (message.t === "welcome" && player.state === null) {
        resolve(Object.assign(player, { socket, id: message.you, state: message.state }));
      } else {
        throw new Error(`Unexpected message: ${bytes}`);
      }
      player.onChange();
    });
  });
}
