import { InviteButton, SoundSwitch, Spinner, t, useSlice } from "playhall";
import { Chat, Poll, RoomSettings, Scoreboard } from "playhall/social";
import { DailyView } from "./daily";
import { DayOfRound } from "./day-board";
import { useFocusHandover } from "./focus";
import { Help } from "./help";
import { useRoundNews } from "./news";
import { Replay } from "./replay";
import { Retry, useUnfinishedLine } from "./review";
import { Solving } from "./solving";
import { showingSlice, useIntermission, useSelect, useSession } from "./state";
import "./board.css";
import "./controls.css";
import "./panels.css";
import "./view.css";
import "./daily.css";

export const layout = "wide";
export const waitingRoom = false;

export default function View() {
  return useSelect((state) => state.settings.daily) ? <DailyView /> : <Rounds />;
}

function Rounds() {
  const practice = useSelect((state) => state.settings.practice);
  const alone = useSelect((state) => state.members.seats.length < 2);
  const { live } = useSession();
  useRoundNews();
  useUnfinishedLine();
  return (
    <div className={live ? "rr" : "rr rr-recording"}>
      <Stage />
      <div className="rr-social">
        <Poll />
        {live && (
          <div className="rr-tools">
            <Help />
            <SoundSwitch />
            <RoomSettings />
          </div>
        )}
        {!(practice && alone) && <Scoreboard />}
        {alone && !practice && live && <InviteButton />}
        <DayOfRound />
        <Chat />
      </div>
    </div>
  );
}

function Stage() {
  const round = useSelect((state) => state.round);
  const last = useSelect((state) => state.review.last);
  const line = useSelect((state) => state.line);
  const showing = useSlice(showingSlice);
  const intermission = useIntermission();
  const deskRef = useFocusHandover();
  if (last && showing.line === "retry") return <Retry result={last} line={line} deskRef={deskRef} />;
  if (last && (showing.line || round.resting || intermission))
    return (
      <Replay
        key={last.number}
        result={last}
        showing={showing}
        intermission={intermission}
        deskRef={deskRef}
      />
    );
  if (round.puzzle) return <Solving round={round} puzzle={round.puzzle} deskRef={deskRef} />;
  return (
    <div className="rr-board rr-empty">
      <Spinner label={t("Winding up the robots")} />
    </div>
  );
}
