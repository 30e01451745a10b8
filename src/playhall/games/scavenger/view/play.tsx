/** The playing screen: the island, what floats over it, and the table talk beside it. */
import { Button, Countdown, classes, Icon, useKeys } from "playhall";
import { Chat, Poll, RoomSettings, Scoreboard } from "playhall/social";
import { useEffect, useMemo, useState } from "react";
import { Stick, useWalkingKeys } from "./controls";
import { Bag } from "./hud/bag";
import { Help } from "./hud/help";
import { Hint } from "./hud/hint";
import { Results } from "./hud/results";
import { WishList } from "./hud/wishes";
import { Legs } from "./legs";
import { plural, useAction, useSelect, useSession } from "./room";
import { World } from "./world/world";

const SPEECH = "M6 5h12a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-6l-4.5 4v-4H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z";

export default function Play() {
  const session = useSession();
  const legs = useMemo(() => new Legs(session), [session]);
  const seated = useSelect((state, you) => state.members.seats.includes(you));
  const hunting = useSelect((state) => state.round.phase === "hunting");
  const [helping, setHelping] = useState(false);
  const [talking, setTalking] = useState(false);
  const [unread, setUnread] = useState(false);
  const talk = (open: boolean) => {
    setTalking(open);
    setUnread(false);
  };
  useEffect(() => legs.start(), [legs]);
  useAction("Said", () => setUnread(true));
  useKeys({ "?": () => setHelping(true) });

  return (
    <div className={classes("scav", talking && "scav-talking")}>
      <div className="scav-field">
        <World legs={legs} />
        {seated && session.live && <Controls legs={legs} />}
        <div className="scav-hud">
          <RoundBar />
          <div className="scav-tools">
            <Button small icon="help" aria-label="How to play" onClick={() => setHelping(true)} />
            <Button
              small
              className={classes("scav-narrow", unread && "scav-unread")}
              aria-label={unread ? "Scores and chat, with new messages" : "Scores and chat"}
              aria-expanded={talking}
              onClick={() => talk(!talking)}
            >
              <Icon path={SPEECH} />
            </Button>
          </div>
          {seated && hunting && <WishList legs={legs} />}
          <div className="scav-middle">
            {hunting ? seated && <Hint legs={legs} /> : <Results />}
            <Poll />
          </div>
          {seated && hunting && <Bag legs={legs} />}
        </div>
      </div>
      <div className="scav-side">
        <Button small className="scav-narrow" onClick={() => talk(false)}>
          Back to the island
        </Button>
        <Scoreboard actions={<RoomSettings />} detail={(player) => <ThisRound player={player} />} />
        <Chat />
      </div>
      {helping && <Help onClose={() => setHelping(false)} />}
    </div>
  );
}

function Controls({ legs }: { legs: Legs }) {
  useWalkingKeys(legs.steer);
  return <Stick steer={legs.steer} />;
}

function RoundBar() {
  const { phase, number, deadline, points } = useSelect((state) => state.round);
  const you = useSelect((state, you) => (state.members.seats.includes(you) ? you : null));
  if (phase !== "hunting") return null;
  const mine = you === null ? null : (points[you] ?? 0);
  return (
    <div className="scav-bar">
      <span className="ph-muted">Round {number}</span>
      <Countdown deadline={deadline} urgentBelow={11} />
      {mine !== null && <b key={mine}>{plural(mine, "point")}</b>}
    </div>
  );
}

function ThisRound({ player }: { player: string }) {
  const points = useSelect((state) => state.round.points[player]);
  return points ? <small className="ph-muted">+{points} this round</small> : null;
}
