// The load generator. It takes a plan as JSON, prints "start" and "stop" around the measured time,
// and then its figures as JSON. Anything wrong in what it receives ends it with an error.
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, plays } from "./plays.js";
import { traffic } from "./socket.js";

const ROOMS_FILLING_AT_ONCE = 32;

const plan = JSON.parse(process.argv[2]);
const { join } = await import(`./${plan.protocol}.js`);

async function fillRooms() {
  const rooms = Array.from({ length: plan.rooms }, (_, number) => ({ number, players: [] }));
  const unfilled = rooms.values();
  const fill = async () => {
    for (const room of unfilled) {
      while (room.players.length < plan.members) room.players.push(await join(plan.port, plan.game, room));
    }
  };
  await Promise.all(Array.from({ length: ROOMS_FILLING_AT_ONCE }, fill));
  return rooms;
}

function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.floor(values.length * share)] ?? 0;
}

const blank = () => ({ commands: 0, updates: 0, rivals: 0, latencies: [], lateness: [], gaps: [] });
const tally = blank();
if (plan.beside) await join(plan.port, plan.beside, { number: 0, players: [] });
const finish = await plays[plan.play](await fillRooms(), plan, tally);
await sleep(plan.warm_seconds * 1000);

console.log("start");
Object.assign(tally, blank());
const before = { time: performance.now(), cpu: process.cpuUsage(), bytes: traffic.bytes };
await sleep(plan.seconds * 1000);
// On a busy machine a short run can pass without an answer, so it goes on until the first.
const answered = () => tally.commands > 0 && traffic.bytes > before.bytes;
if (plan.play !== "idle") await eventually(answered, "No command was answered.");
console.log("stop");
const seconds = (performance.now() - before.time) / 1000;
const { user, system } = process.cpuUsage(before.cpu);
const { commands, updates, rivals, latencies, lateness, gaps } = tally;
const counts = { seconds, commands, updates, bytes: traffic.bytes - before.bytes };
Object.assign(tally, blank());

await finish();
const figures = {
  ...counts,
  p50_ms: percentile(latencies, 0.5),
  p99_ms: percentile(latencies, 0.99),
  gap_p99_ms: percentile(gaps, 0.99),
  rivals_in_sight: rivals / Math.max(updates, 1),
  hits: tally.hits ?? 0,
  generator_late_ms: percentile(lateness, 0.99),
  generator_cpu: (user + system) / 1e6 / seconds,
};
process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit());
