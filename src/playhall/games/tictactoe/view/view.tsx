import {
  Avatar,
  Badge,
  Countdown,
  classes,
  hooksFor,
  isolate,
  type Person,
  PlayAgain,
  t,
  useAnnounce,
  usePage,
  useTitle,
} from "playhall";
import { Chat, ClaimWin, TurnClock } from "playhall/social";
import { useRef } from "react";
import { Grid, type Mark, MarkArt, squareName } from "./board";
import type { Game } from "./types";
import "./view.css";

type State = Game["state"];

const LARGE_HEADLINE_MAX = 20;

const { useRoom, useAction, useSession } = hooksFor<Game>();

export const layout = "wide";

export default function TicTacToe() {
  const { state, confirmed, you, room, send, members, stalled } = useRoom();
  const { live } = useSession();
  const { announce } = usePage();
  const { board } = state;
  // A game can end before the marks are dealt, when a rival never arrives.
  const holders = { x: board.x ?? members.seats[0] ?? null, o: board.o ?? members.seats[1] ?? null };
  const mine = (["x", "o"] as const).find((mark) => holders[mark] === you) ?? null;
  // Someone who has taken a leaver's seat has its card, though the board is still the last game's.
  const newcomers = members.seats.filter((id) => id !== holders.x && id !== holders.o);
  const sitter = (id: string | null) =>
    id !== null && members.seats.includes(id) ? id : (newcomers.shift() ?? id);
  const cards = { x: sitter(holders.x), o: sitter(holders.o) };
  const myCard = (["x", "o"] as const).find((mark) => cards[mark] === you) ?? null;
  const myTurn = board.turn === you;

  // Someone who leaves drops out of the members, but their face still belongs on this board.
  const met = useRef<Record<string, Person>>({});
  Object.assign(met.current, members.people);
  function nameOf(id?: string | null): string {
    const name = met.current[id ?? ""]?.name ?? board.left[id ?? ""];
    return name ?? (mine ? t("Your rival") : t("A player"));
  }

  const sending = stalled && board.cells.some((mark, cell) => mark !== confirmed.board.cells[cell]);
  const [headline, detail] = sending
    ? [t("Sending your move…"), ""]
    : describe(state, you, (id) => isolate(nameOf(id)));
  useTitle(myTurn && t("Your turn"));
  useAnnounce(`${headline} ${detail}`);
  useAction(
    "Placed",
    (placed) => placed && announce(`${placed.mark.toUpperCase()}: ${squareName(placed.cell)}.`),
  );

  function place(cell: number) {
    if (mine) send("Place", { cell }, { predict: (before) => withMark(before, cell, mine) });
  }

  const seat = (mark: Mark) => {
    const id = cards[mark];
    return (
      <Seat
        mark={mark}
        name={id === null ? t("Empty seat") : nameOf(id)}
        person={met.current[id ?? ""]}
        relation={myCard && (mark === myCard ? t("you") : t("rival"))}
        isNew={id !== holders[mark]}
        gone={id !== null && !members.seats.includes(id)}
        active={id !== null && (board.turn === id || members.winners.includes(id))}
      />
    );
  };

  return (
    <div className="ttt">
      <div className="ttt-table">
        <div className="ttt-seats">
          {seat(myCard ?? "x")}
          {seat(myCard === "o" ? "x" : "o")}
        </div>
        <div className="ttt-status">
          <h2 className={classes(headline.length > LARGE_HEADLINE_MAX && "ttt-long")}>{headline}</h2>
          <TurnClock deadline={board.deadline} />
          {detail && <p className="ph-muted">{detail}</p>}
        </div>
        <Grid
          board={board}
          confirmed={confirmed.board.cells}
          playing={myTurn && live ? mine : null}
          onPlace={place}
        />
        <ClaimWin deadline={board.deadline} />
        <PlayAgain />
        <p className="ttt-id ph-muted">
          {!members.seats.includes(you) && `${t("You are watching")} · `}
          {room ? t("Game {name}", { name: <code key="name">{room}</code> }) : t("A shared game")}
          {members.round > 1 && ` · ${t("round {number}", { number: members.round })}`}
        </p>
      </div>
      <Chat />
    </div>
  );
}

/** A rival from the queue has as long to arrive as to move. */
export function Waiting() {
  const { state, seated } = useRoom();
  const { deadline } = state.board;
  if (deadline === null || !seated) return null;
  return (
    <p>
      {t("You win if your rival is not here in {time}", {
        time: <Countdown key="time" deadline={deadline} />,
      })}
    </p>
  );
}

/** The mark shows and the turn passes before the server has answered. */
function withMark(state: State, cell: number, mark: Mark): State {
  const { board } = state;
  if (board.ending) return state;
  const cells = board.cells.map((old, at) => (at === cell ? (old ?? mark) : old));
  return { ...state, board: { ...board, cells, turn: mark === "x" ? board.o : board.x, deadline: null } };
}

function describe(
  { board, members }: State,
  you: string,
  nameOf: (id?: string | null) => string,
): [string, string] {
  const [winner] = members.winners;
  const loser = winner === board.x ? board.o : board.x;
  const result = winner === you ? t("You win!") : t("{name} wins", { name: nameOf(winner) });
  switch (board.ending) {
    case null:
      return [board.turn === you ? t("Your turn") : t("{name}’s turn", { name: nameOf(board.turn) }), ""];
    case "draw":
      return [t("It’s a draw"), t("Every square is taken.")];
    case "line":
      return [result, t("Three in a row.")];
    case "left":
      return [
        winner ? result : t("Game over"),
        t("{name} left the game.", { name: nameOf(board.x && loser) }),
      ];
    case "timeout":
      if (board.x === null && winner === you) return [result, t("Your rival never arrived.")];
      if (board.x === null) return [winner ? result : t("Game over"), t("Not everyone arrived in time.")];
      return [
        result,
        loser === you ? t("You ran out of time.") : t("{name} ran out of time.", { name: nameOf(loser) }),
      ];
  }
}

function Seat(props: {
  mark: Mark;
  name: string;
  person?: Person;
  relation: string | null;
  gone: boolean;
  /** They had no part in the game on the board, so they have no mark yet. */
  isNew: boolean;
  active: boolean;
}) {
  const { mark, name, person, relation, gone, isNew, active } = props;
  const away = person && !person.online && !person.bot;
  return (
    <div className={classes("ttt-seat", `ttt-${mark}`, active && "ttt-active")}>
      <Avatar person={person} size={36} />
      <span className="ttt-who">
        <bdi>{name}</bdi>
        <span className="ph-muted">
          {gone || away ? (
            <Badge tone="warn">{gone ? t("left", { context: "player" }) : t("offline")}</Badge>
          ) : (
            relation
          )}
          {!isNew && (
            <span className="ph-hidden">{` ${t("plays {mark}", { mark: mark.toUpperCase() })}`}</span>
          )}
        </span>
      </span>
      {!isNew && <MarkArt mark={mark} />}
    </div>
  );
}
