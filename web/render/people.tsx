import {
  PlayAgain as Again,
  Avatar,
  Countdown as Clock,
  Icon,
  isolate,
  language,
  PlayerTag,
  t,
  tn,
  useAnnounce,
  useMembers,
  useTitle,
  useYou,
} from "playhall";
import { Chat as ChatPanel } from "../social/chat";
import { Poll as PollPanel } from "../social/poll";
import { Scoreboard as ScorePanel } from "../social/scoreboard";
import { Draw, Pressable } from "./draw";
import type { Node } from "./tree";

const GONE = { name: t("Someone who left"), color: "#a9a3ad" };

export function Player({ node }: { node: Node & { player: string } }) {
  const { people } = useMembers();
  const you = useYou();
  return (
    <Pressable node={node} className="ph-ui-player">
      <PlayerTag person={people[node.player] ?? GONE} you={node.player === you} />
      <Draw content={node.content} />
    </Pressable>
  );
}

type TurnNode = Node & { player?: string | string[]; deadline?: number; hint?: string };

export function Turn({ node }: { node: TurnNode }) {
  const { people, phase, winners } = useMembers();
  const you = useYou();
  const over = phase === "finished";
  const name = (id: string) => isolate((people[id] ?? GONE).name);
  const named: readonly string[] = over ? winners : [node.player || []].flat();
  const yours = named.includes(you);
  const names = new Intl.ListFormat(language).format(named.map(name));
  let text = "";
  if (yours) text = t("Your turn");
  else if (names && Array.isArray(node.player)) text = t("Waiting for {names}", { names });
  else if (names) text = t("{name}'s turn", { name: names });
  if (over) text = yours ? t("You won!") : tn("{names} won", "{names} won", { count: winners.length, names });
  if (over && winners.length === 0) text = t("It is a draw");
  useTitle(yours && !over && text);
  useAnnounce(text);
  const person = people[(yours ? you : named[0]) ?? ""];
  if (!text) return null;
  return (
    <div className="ph-ui-turn" data-yours={yours ? "" : undefined}>
      <div>
        {person && <Avatar person={person} size={30} />}
        <h2>{text}</h2>
        {over ? winners.length > 0 && <Icon name="crown" /> : <Clock deadline={node.deadline ?? null} />}
      </div>
      {/* It keeps its line on the others' turns, so that the table does not jump. */}
      {node.hint && !over && <p className="ph-muted">{yours ? node.hint : ""}</p>}
    </div>
  );
}

export const Countdown = ({ node }: { node: Node & { deadline?: number } }) => (
  <Clock deadline={node.deadline ?? null} />
);

export const PlayAgain = () => <Again />;
export const Chat = () => <ChatPanel />;
export const Scoreboard = () => <ScorePanel />;
export const Poll = () => <PollPanel />;
