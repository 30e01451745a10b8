import { expect, test } from "vitest";
import vectors from "../../tests/vectors/uids.json";
import { complete, typedVote, type Vocabulary } from "./complete";
import { withEmoticons } from "./emoticons";
import { shortUid } from "./uid";

const parameter = (kind, choices = []) => ({ name: kind, kind, expects: `a ${kind}`, choices });
const option = (name, parameters = [], aliases = []) => ({
  name,
  usage: name,
  help: "",
  parameters,
  aliases,
});
const vocabulary = {
  commands: [
    { name: "help", usage: "/help", help: "" },
    { name: "set", usage: "/set <option> [params]", help: "" },
    { name: "vote", usage: "/vote yes|no", help: "" },
  ],
  options: [
    option("set_score", [parameter("player"), parameter("int")], ["score"]),
    option("reset_scores"),
    option("level", [parameter("choice", ["easy", "hard"])]),
  ],
  people: [
    { name: "Ada Byron", uid: "k3f9" },
    { name: "Smith, Jo", uid: "x7qa" },
  ],
} as Vocabulary;

test.each([
  ["/", ["/help ", "/set ", "/vote "]],
  ["  /S", ["/set "]],
  ["/vote ", ["/vote yes ", "/vote no "]],
  ["/vote N", ["/vote no "]],
  ["/set  RESET-s", ["/set reset_scores "]],
  ["/set sc", ["/set set_score "]],
  ["/set score by", ["/set set_score @Ada Byron, "]],
  ["/set score @ada b", ["/set set_score @Ada Byron, "]],
  ["/set score x7", ["/set set_score x7qa, "]],
  ["/set score Ada Byron, ", []],
  ["/set level h", ["/set level hard "]],
  ["/set nothing ", []],
  ["good move :win", ["good move :wink: "]],
  ["at 10:win", []],
  ["hello", []],
])("%j is completed to %j", (line, lines) => {
  expect(complete(line, vocabulary).suggestions.map((one) => one.line)).toEqual(lines);
});

test("an option's form shows while its values are typed", () => {
  expect(complete("/set score Ada", vocabulary).hint).toBe("/set set_score · a player · a int");
});

test("a typed vote is known in its usual spellings", () => {
  const lines = ["/vote yes", "/ VOTE:  Y!", "／vote no.", "/vote", "/vote yes please", "vote yes"];
  expect(lines.map(typedVote)).toEqual([true, true, false, null, null, null]);
});

test("known codes become faces, and all else stays as typed", () => {
  expect(withEmoticons(":WINK::wink: :constructor: 12:30:45")).toBe("😉😉 :constructor: 12:30:45");
});

test.each(vectors)("short UIDs agree with the server's: %j", (uids) => {
  const ids = Object.keys(uids);
  expect(Object.fromEntries(ids.map((id) => [id, shortUid(id, ids)]))).toEqual(uids);
});
