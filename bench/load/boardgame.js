// boardgame.io's messages, over Socket.IO's WebSocket transport.
import { Socket } from "./socket.js";

export function join(port, game, room) {
  const [match, playerID] = [`room-${room.number}`, String(room.players.length)];
  return new Promise((resolve) => {
    let state;
    const emit = (...event) => socket.send(`42/${game},${JSON.stringify(event)}`);
    const player = {
      onChange() {},
      board: () => state.G,
      settled: () => true, // It has no acknowledgement: the update stands for one.
      place(cell) {
        const move = { type: "MAKE_MOVE", payload: { type: "place", args: [cell], playerID } };
        emit("update", move, state._stateID, match, playerID);
      },
    };
    const read = (bytes) => {
      const packet = bytes.toString();
      if (packet[0] === "0") return socket.send(`40/${game},`);
      if (packet === "2") return socket.send("3");
      if (packet.startsWith("40")) return emit("sync", match, playerID, null, 2);
      const [event, , content] = JSON.parse(packet.slice(packet.indexOf(",") + 1));
      if (event === "sync") {
        state = content.state;
        resolve(player);
      } else if (event === "update") {
        state = content;
        player.onChange();
      } else if (event !== "matchData") {
        throw new Error(`Unexpected message: ${packet}`);
      }
    };
    const socket = new Socket(port, "/socket.io/?EIO=4&transport=websocket", () => {}, read);
  });
}
