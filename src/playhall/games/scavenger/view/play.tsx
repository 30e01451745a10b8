/** The playing screen: the island, what floats over it, and the table talk beside it. */

import { Button, Countdown, classes, SoundSwitch, t, useKeys } from "playhall";
import { Poll } from "playhall/social";
import { useEffect, useMemo, useState } from "react";
import { Stick, useWalkingKeys } from "./controls";
import { Bag } from "./hud/bag";
import { Help } from "./hud/help";
import { Hint } from "./hud/hint";
import { Results } from "./hud/results";
import { WishList } from "./hud/wishes";
import { Legs } from "./legs";
import { useMedia } from "./media";
import { useSelect, useSession } from "./room";
import { useSounds } from "./sounds";
import { Talk, TalkButton } from "./talk";
import { pointCount } from "./words";
import { World } from "./world/world";

export default function Play() {
  const session = useSession();
  const legs = useMemo(() => new Legs(session), [session]);
  const seated = useSelect((state, you) => state.members.seats.includes(you));
  const hunting = useSelect((state) => state.round.phase === "hunting");
  const [helping, setHelping] = useState(false);
  const [talking, setTalking] = useState(false);
  const wide = useMedia("(min-width: 960px)");
  const sheet = talking && !wide;
  useEffect(() => legs.start(), [legs]);
  useSounds();
  useKeys({ "?": () => setHelping(true) });

  return (
    <div className={classes("scav", wide && "scav-wide")}>
      <div className="scav-field">
        <World legs={legs} />
        {seated && session.live && <Controls legs={legs} />}
        <div className="scav-hud" inert={sheet}>
          <RoundBar />
          <div className="scav-tools">
            <Button small icon="help" aria-label={t("How to play")} onClick={() => setHelping(true)} />
            <SoundSwitch />
            {!wide && <TalkButton open={talking} setOpen={setTalking} />}
          </div>
          {seated && hunting && <WishList legs={legs} />}
          <div className="scav-middle">
            {hunting ? seated && session.live && <Hint legs={legs} /> : <Results />}
            {!wide && !sheet && <Poll />}
          </div>
          {seated && hunting && <Bag legs={legs} />}
        </div>
      </div>
      {wide && <Talk />}
      {sheet && <Talk onClose={() => setTalking(false)} />}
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
      <span className="ph-muted scav-number">{t("Round {number}", { number })}</span>
      <Countdown deadline={deadline} urgentBelow={11} />
      {mine !== null && <b key={mine}>{pointCount(mine)}</b>}
    </div>
  );
}
