// The game of `turns` for boardgame.io, with its default storage in memory. Usage: node boardgame.js PORT
import { INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { Origins, Server } from "boardgame.io/dist/cjs/server.js";

const turns = {
  name: "turns",
  setup: () => ({ cells: Array(9).fill(0), turn: 0 }),
  turn: { minMoves: 1, maxMoves: 1 },
  disableUndo: true,
  moves: {
    place: ({ G }, cell) => {
      if (!Number.isInteger(cell) || cell < 0 || cell > 8) return INVALID_MOVE;
      G.turn += 1;
      G.cells[cell] = G.turn;
    },
  },
};

// `run` hands its port to Node's `listen`, which also takes an address this way.
const port = { port: Number(process.argv[2]), host: "127.0.0.1" };
await Server({ games: [turns], origins: [Origins.LOCALHOST] }).run({ port });
