// Colyseus's wire protocol, with its own library to decode the state.
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { decode, Reflection } from "@colyseus/schema";
import { Socket } from "./socket.js";

const [JOIN_ROOM, ROOM_DATA, ROOM_STATE, ROOM_STATE_PATCH] = [10, 13, 14, 15];
const agent = new Agent({ keepAlive: true });

function reserveSeat(port, path) {
  const headers = { "Content-Type": "application/json" };
  return new Promise((resolve) => {
    const options = { host: "127.0.0.1", port, path, method: "POST", headers, agent };
    request(options, (response) => resolve(json(response))).end("{}");
  });
}

// MessagePack, for short strings and small whole numbers.
const text = (word) => [0xa0 | word.length, ...Buffer.from(word)];
const number = (n) => (n < 128 ? [n] : n < 256 ? [0xcc, n] : [0xcd, n >> 8, n & 255]);

function message(type, fields) {
  const pairs = Object.entries(fields).map(([key, value]) => [...text(key), ...number(value)]);
  return Buffer.from([ROOM_DATA, ...text(type), 0x80 | pairs.length, ...pairs.flat()]);
}

const placings = Array.from({ length: 9 }, (_, cell) => message("place", { cell }));

function readHandshake(bytes) {
  const cursor = { offset: 1 };
  for (const _ of ["reconnection token", "serializer"]) cursor.offset += 1 + bytes[cursor.offset];
  const length = decode.number(bytes, cursor);
  return Reflection.decode(Buffer.from(bytes.subarray(0, cursor.offset + length)), cursor);
}

export async function join(port, game, room) {
  const seat = await reserveSeat(
    port,
    room.id ? `/matchmake/joinById/${room.id}` : `/matchmake/create/${game}`,
  );
  if (!seat.sessionId) throw new Error(`No seat: ${JSON.stringify(seat)}`);
  room.id = seat.roomId;
  return new Promise((resolve) => {
    let decoder;
    const player = {
      id: seat.sessionId,
      onChange() {},
      board: () => decoder.state,
      settled: () => true, // It has no acknowledgement: the patch stands for one.
      place: (cell) => socket.send(placings[cell]),
      moveFrame: (x, y) => socket.frame(message("move", { x, y })),
      positionOf(other) {
        const { x, y } = decoder.state.at.get(other.id);
        return [x, y];
      },
    };
    const read = (bytes) => {
      if (bytes[0] === JOIN_ROOM) {
        decoder = readHandshake(bytes);
        socket.send(Buffer.from([JOIN_ROOM]));
      } else if (bytes[0] === ROOM_STATE_PATCH || bytes[0] === ROOM_STATE) {
        decoder.decode(bytes, { offset: 1 });
        if (bytes[0] === ROOM_STATE) resolve(Object.assign(player, { socket }));
        player.onChange();
      } else {
        throw new Error(`Unexpected message: ${bytes}`);
      }
    };
    const socket = new Socket(
      port,
      `/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`,
      () => {},
      read,
    );
  });
}
