import { Button, Dialog, type RequestFailed, usePage } from "playhall";
import { useState } from "react";
import { identityOf } from "../shell/site";
import { ask, forkAlias, query } from "./api";

/** A seat's token is good in the fork alone. */
interface Made {
  room: string;
  seats: { player: string; name: string; token: string }[];
}

export function Fork(props: { game: string; path: string; seq: number; viewer?: string; dev: boolean }) {
  const { game, path, seq, viewer, dev } = props;
  const [made, setMade] = useState<(Made & { seq: number }) | null>(null);
  const { toast } = usePage();

  async function fork() {
    try {
      const { room, seats } = await ask<Made>(`${path}/fork${query({ seq })}`, {});
      for (const [seat, { name, token }] of seats.entries())
        Object.assign(identityOf(forkAlias(room, seat)), { token, profile: { name } });
      setMade({ room, seats, seq });
    } catch (problem) {
      toast((problem as RequestFailed).message);
    }
  }

  const link = (page: string, fields: object, text: string) => (
    <a
      className="ph-button"
      href={`${page}/${game}/${made?.room}${query(fields)}`}
      target="_blank"
      rel="noreferrer"
    >
      {text}
    </a>
  );
  const seat = Math.max(0, made?.seats.findIndex(({ player }) => player === viewer) ?? 0);
  const name = made?.seats[seat]?.name;
  return (
    <>
      <Button once onClick={fork}>
        Fork
      </Button>
      {made && (
        <Dialog title={`Forked at step ${made.seq}`} onClose={() => setMade(null)}>
          <div className="ph-stack ph-inspector-fork">
            <p>
              The same players have their seats in the new room <code>{made.room}</code>. Its clock stands
              until someone enters.
            </p>
            {name && (
              <p>
                You enter as <bdi>{name}</bdi>.
              </p>
            )}
            <div className="ph-row">
              {link("play", { as: forkAlias(made.room, seat) }, "Enter it")}
              {dev && link("dev", { players: made.seats.length }, "Play side by side")}
              <a className="ph-button" href={`inspect/${game}/${made.room}`}>
                Inspect it
              </a>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
