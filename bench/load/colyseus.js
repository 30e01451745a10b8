// Colyseus's wire protocol, with its own library to decode the state.
import { Agent, request } from "node:http";
import { json } from "node:stream/consumers";
import { decode, encode, Reflection } from "@colyseus/schema";
import { InputEncoder } from "@colyseus/schema/input";
import { Socket } from "./socket.js";

const [JOIN_ROOM, ROOM_DATA, ROOM_STATE, ROOM_STATE_PATCH, ROOM_INPUT] = [10, 13, 14, 15, 19];
const [TIMED, TIMED_BYTES, INPUT_SECTION] = [0x80, 8, 1];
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
  const reflect = () => {
    const length = decode.number(bytes, cursor);
    return Reflection.decode(Buffer.from(bytes.subarray(0, cursor.offset + length)), cursor);
  };
  const decoder = reflect();
  if (bytes[cursor.offset++] !== INPUT_SECTION) return { decoder };
  const { state } = reflect();
  Reflection.makeEncodable(state.constructor);
  return { decoder, input: new InputEncoder(new state.constructor()) };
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
    let input;
    let stamped = 0;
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
      start() {},
      steer(fields) {
        const [head, cursor, seen] = [[ROOM_INPUT | TIMED], { offset: 1 }, Math.max(1, player.ms - 100)];
        encode.number(head, seen - stamped, cursor);
        stamped = seen;
        Object.assign(input.instance, { throw: false, aim_x: 0, aim_y: 0 }, fields);
        socket.send(Buffer.from([...head, ...input.encode()]));
      },
      playing: () => true,
      taken: () => player.acknowledged,
      rivalsInSight: () => decoder.state.figures?.size ?? 0,
      hits: () => [...decoder.state.hits.values()],
    };
    const read = (bytes) => {
      const [code, timed] = [bytes[0] & ~TIMED, bytes[0] & TIMED];
      if (code === JOIN_ROOM) {
        ({ decoder, input } = readHandshake(bytes));
        socket.send(Buffer.from([JOIN_ROOM]));
      } else if (code === ROOM_STATE_PATCH || code === ROOM_STATE) {
        if (timed) [player.ms, player.acknowledged] = [bytes.readUInt32LE(1), bytes.readUInt32LE(5)];
        decoder.decode(bytes, { offset: timed ? 1 + TIMED_BYTES : 1 });
        if (code === ROOM_STATE) resolve(Object.assign(player, { socket }));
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
