import {
  PlayAgain as Again,
  Avatar,
  Countdown as Clock,
  Icon,
  isolate,
  PlayerTag,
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

const GONE = { name: "Someone who left", color: "#a9a3ad" };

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

export function Turn({ node }: { node: Node & { player?: string; deadline?: number; hint?: string } }) {
  const { people, phase, winners } = useMembers();
  const you = useYou();
  const over = phase === "finished";
  const name = (id: string) => isolate((people[id] ?? GONE).name);
  const yours = over ? winners.includes(you) : !!node.player && node.player === you;
  let text = yours ? "Your turn" : node.player ? `${name(node.player)}'s turn` : "";
  if (over) text = yours ? "You won!" : `${new Intl.ListFormat("en").format(winners.map(name))} won`;
  if (over && winners.length === 0) text = "It is a draw";
  useTitle(yours && !over && text);
  useAnnounce(text);
  const person = people[(over ? (yours ? you : winners[0]) : node.player) ?? ""];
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
