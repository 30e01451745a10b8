// A WebSocket client that costs the generator far less than a message costs any server.
import { connect } from "node:net";
import { constants, deflateRawSync, inflateRawSync } from "node:zlib";

const [TEXT, BINARY, CLOSE, PING, PONG] = [1, 2, 8, 9, 10];
const [FINAL, COMPRESSED] = [0x80, 0x40];
const MASK = Buffer.from([0x37, 0xfa, 0x21, 0x3d]);
const FLUSH_MARK = Buffer.from([0, 0, 0xff, 0xff]);
// Small buffers, since zlib sets them up again for each message. A server that reached further back would fail the run.
const SYNC = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2048, windowBits: 13, memLevel: 1 };
const WINDOW_BYTES = 2 ** SYNC.windowBits;
const NOTHING = Buffer.alloc(0);
const readBuffer = Buffer.allocUnsafe(1 << 16);

export const traffic = { bytes: 0 };

function frame(firstByte, payload) {
  const start = payload.length < 126 ? 6 : 8;
  const bytes = Buffer.allocUnsafe(start + payload.length);
  bytes[0] = FINAL | firstByte;
  bytes[1] = 0x80 | Math.min(payload.length, 126);
  if (start === 8) bytes.writeUInt16BE(payload.length, 2);
  for (let i = 0; i < 4; i++) bytes[start - 4 + i] = MASK[i];
  for (let i = 0; i < payload.length; i++) bytes[start + i] = payload[i] ^ MASK[i & 3];
  return bytes;
}

// A room's players get the same compressed bytes after the same history, so those are inflated once.
const inflated = new WeakMap();
const fresh = new Map();

function inflate(history, payload) {
  const key = history === NOTHING ? payload.toString("latin1") : null;
  const known = key === null ? inflated.get(history) : fresh.get(key);
  if (known?.payload.equals(payload)) return known;
  const options = history === NOTHING ? SYNC : { ...SYNC, dictionary: history };
  const message = inflateRawSync(Buffer.concat([payload, FLUSH_MARK]), options);
  const result = {
    payload: Buffer.from(payload),
    message,
    history: Buffer.concat([history, message]).subarray(-WINDOW_BYTES),
  };
  if (key === null) inflated.set(history, result);
  else fresh.set(key, result);
  return result;
}

export class Socket {
  #socket;
  #unread = NOTHING;
  #open = false;
  #history = NOTHING;
  deflate = false;

  /** `onMessage` gets bytes that last only until it returns. Any close is an error. */
  constructor(port, path, onOpen, onMessage) {
    this.onOpen = onOpen;
    this.onMessage = onMessage;
    const callback = (count) => void this.#read(readBuffer.subarray(0, count));
    this.#socket = connect({
      port,
      host: "127.0.0.1",
      noDelay: true,
      onread: { buffer: readBuffer, callback },
    });
    this.#socket.on("close", () => {
      throw new Error(`The server closed ${path}.`);
    });
    // Like a browser, it offers compression, and then compresses all that it sends.
    this.#socket.write(
      `GET ${path} HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n` +
        "Sec-WebSocket-Key: cGxheWhhbGwtYmVuY2gtMQ==\r\nSec-WebSocket-Version: 13\r\n" +
        "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n\r\n",
    );
  }

  /** A message as `write` takes it, which can be kept and written again. */
  frame(message) {
    const [opcode, payload] = typeof message === "string" ? [TEXT, Buffer.from(message)] : [BINARY, message];
    if (!this.deflate) return frame(opcode, payload);
    return frame(COMPRESSED | opcode, deflateRawSync(payload, SYNC).subarray(0, -FLUSH_MARK.length));
  }

  write(framed) {
    this.#socket.write(framed);
  }

  send(message) {
    this.write(this.frame(message));
  }

  #read(chunk) {
    traffic.bytes += chunk.length;
    const bytes = this.#unread.length ? Buffer.concat([this.#unread, chunk]) : chunk;
    let at = this.#open ? 0 : this.#readHandshake(bytes);
    while (this.#open && bytes.length - at >= 2) {
      let length = bytes[at + 1];
      const start = at + (length < 126 ? 2 : length === 126 ? 4 : 10);
      if (start > bytes.length) break;
      if (length >= 126) length = length === 126 ? bytes.readUInt16BE(at + 2) : bytes.readUInt32BE(at + 6);
      if (start + length > bytes.length) break;
      this.#readFrame(bytes[at], bytes.subarray(start, start + length));
      at = start + length;
    }
    this.#unread = at === bytes.length ? NOTHING : Buffer.from(bytes.subarray(at));
  }

  #readHandshake(bytes) {
    const end = bytes.indexOf("\r\n\r\n");
    if (end < 0) return 0;
    const head = bytes.toString("latin1", 0, end);
    if (!head.startsWith("HTTP/1.1 101")) throw new Error(`No WebSocket:\n${head}`);
    this.deflate = head.includes("permessage-deflate");
    this.#open = true;
    this.onOpen();
    return end + 4;
  }

  #readFrame(firstByte, payload) {
    const opcode = firstByte & 15;
    if (opcode === CLOSE || !(firstByte & FINAL))
      throw new Error(`Unexpected frame ${firstByte}: ${payload}`);
    if (opcode === PING) {
      this.write(frame(PONG, payload));
    } else if (firstByte & COMPRESSED) {
      const { message, history } = inflate(this.#history, payload);
      this.#history = history;
      this.onMessage(message);
    } else {
      this.onMessage(payload);
    }
  }
}
