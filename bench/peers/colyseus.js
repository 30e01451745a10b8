// The workloads' games for Colyseus. It stores nothing. Usage: node colyseus.js PORT
import { defineRoom, defineServer, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Snowballs } from "./snowballs.js";

const within = (value, most) => Number.isInteger(value) && value >= 0 && value <= most;

const Board = schema({ cells: t.array("number"), turn: t.number() }, "Board");

class Turns extends Room {
  maxClients = 2;
  state = new Board({ cells: Array(9).fill(0), turn: 0 });
  // Patches go out after each command, so the room needs no timer.
  patchRate = null;

  messages = {
    place: (client, { cell }) => {
      if (this.clients[this.state.turn % 2] !== client || !within(cell, 8)) {
        client.send("refused");
        return;
      }
      this.state.turn += 1;
      this.state.cells[cell] = this.state.turn;
      this.broadcastPatch();
    },
  };
}

const Position = schema({ x: t.uint16(), y: t.uint16() }, "Position");
const Positions = schema({ at: t.map(Position) }, "Positions");

class Crowd extends Room {
  maxClients = 50;
  state = new Positions();

  messages = {
    move: (client, { x, y }) => {
      if (!within(x, 999) || !within(y, 999)) {
        client.send("refused");
        return;
      }
      const position = this.state.at.get(client.sessionId);
      position.x = x;
      position.y = y;
    },
  };

  onJoin(client) {
    this.state.at.set(client.sessionId, new Position({ x: 0, y: 0 }));
  }
}

const server = defineServer({
  transport: new WebSocketTransport(),
  greet: false,
  rooms: { turns: defineRoom(Turns), crowd: defineRoom(Crowd), snowballs: defineRoom(Snowballs) },
});
await server.listen(Number(process.argv[2]), "127.0.0.1");
