/** The page on which a finished game or round is rewatched. */
import {
  Badge,
  Button,
  ErrorBoundary,
  formatSeconds,
  Icon,
  Notice,
  PageContext,
  type RequestFailed,
  request,
  Spinner,
  t,
  useKeys,
  usePage,
  type ViewAddress,
} from "playhall";
import { useEffect, useMemo, useState } from "react";
import { createRoot } from "react-dom/client";
import { Frame, Header } from "../shell/frame";
import { address, adoptIdentity, pageData, reload, visit } from "../shell/site";
import { Still, useView } from "./still";
import { type Recording, Tape } from "./tape";
import { PAUSE, Transport } from "./transport";
import "../shell/shell.css";
import "./replay.css";

/** Written into the page by `server/http/replays.py`. */
const page = pageData as unknown as {
  name: string;
  title: string;
  room: string;
  kind: "game" | "round";
  number: number;
  view: ViewAddress | null;
};
const path = `${page.name}/${encodeURIComponent(page.room)}/${page.kind}/${page.number}`;
const SPEEDS = [1, 2, 4];
const FIRST_PAUSE_SECONDS = 1;
const TITLES: Record<string, string> = {
  unknown_replay: t("There is no such replay"),
  bad_room_name: t("There is no such replay"),
  still_playing: t("Still being played"),
  guests_off: t("Sign in to watch"),
  expired_token: t("Your sign-in has expired"),
};

async function fetchTape(): Promise<Tape> {
  const ask = (token: string | null) =>
    request<Recording>(visit.base, `v1/replays/${path}`, undefined, token);
  const recording = await ask(visit.identity.token).catch((error: RequestFailed) => {
    if (error.code === "bad_token") return ask(null);
    throw error;
  });
  return new Tape(page.name, page.room.startsWith("shared.") ? "" : page.room, recording);
}

function ReplayPage() {
  const [tape, setTape] = useState<Tape>();
  const [problem, setProblem] = useState<RequestFailed>();
  const { share } = usePage();
  useEffect(() => void fetchTape().then(setTape, setProblem), []);
  return (
    <>
      <Header title={t(page.title)}>
        <Badge tone="warn">
          {t("Replay")}
          <span className="ph-roomy-only">
            {page.kind === "game"
              ? ` ${t("of game {number}", { number: page.number })}`
              : ` ${t("of round {number}", { number: page.number })}`}
          </span>
        </Badge>
        {tape && (
          <Button small kind="quiet" icon="link" onClick={() => share(tape.recording.link)}>
            <span className="ph-roomy-only">{t("Share")}</span>
          </Button>
        )}
        <a className="ph-button ph-quiet ph-small" href={address(`play/${page.name}`)}>
          <Icon name="arrow" />
          <span className="ph-roomy-only">{t("Play {game}", { game: t(page.title) })}</span>
        </a>
      </Header>
      {tape ? (
        <Player tape={tape} />
      ) : (
        <main>{problem ? <Missing problem={problem} /> : <Spinner label={t("Rewinding")} />}</main>
      )}
    </>
  );
}

function Missing({ problem }: { problem: RequestFailed }) {
  return (
    <Notice title={TITLES[problem.code] ?? t("That did not work")} text={problem.message}>
      <a className="ph-button ph-primary" href={address("")}>
        {t("See all games")}
      </a>
      <Button onClick={reload}>{t("Try again")}</Button>
    </Notice>
  );
}

function Player({ tape }: { tape: Tape }) {
  const { view, fault } = useView(page.view);
  const [position, setPosition] = useState(0);
  const [wanted, setWanted] = useState(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  const [speed, setSpeed] = useState(1);
  const ended = position === tape.length;
  const playing = wanted && !ended;

  function show(next: number, play = false) {
    tape.seek(next);
    setPosition(tape.position);
    setWanted(play);
  }
  const toggle = () => show(ended ? 0 : position, !playing);

  useEffect(() => {
    if (!playing || !view) return;
    const seconds = Math.max(tape.pauseSeconds(), position === 0 ? FIRST_PAUSE_SECONDS : 0);
    const timer = setTimeout(() => show(position + 1, true), (1000 * seconds) / speed);
    return () => clearTimeout(timer);
  }, [playing, view, position, speed, tape]);
  useKeys({ k: toggle });

  // A recording must not call "Your turn" from the tab's title.
  const outer = usePage();
  const quiet = useMemo(() => ({ ...outer, flagTitle: () => () => {} }), [outer]);
  const time = formatSeconds(tape.secondsAt(position));
  return (
    <main className="ph-replay">
      <div className="ph-replay-screen">
        <PageContext value={quiet}>
          <Still session={tape.session} view={view} fault={fault} />
        </PageContext>
      </div>
      {ended && tape.recording.cut && (
        <p className="ph-replay-cut ph-warn">{t("The rest is too long to show.")}</p>
      )}
      <Transport
        value={position}
        min={0}
        max={tape.length}
        label={t("Step {step} of {steps}, at {time}", { step: position, steps: tape.length, time })}
        onSeek={show}
        onStep={(by) => show(position + by)}
        main={
          <Button
            kind="primary"
            aria-label={playing ? t("Pause") : ended ? t("Watch again") : t("Play", { context: "recording" })}
            onClick={toggle}
          >
            {playing ? <Icon path={PAUSE} /> : <Icon name={ended ? "again" : "play"} />}
          </Button>
        }
      >
        <span>
          {time}
          <span className="ph-muted"> / {formatSeconds(tape.secondsAt(tape.length))}</span>
        </span>
        <Button
          aria-label={t("Speed: {speed}×", { speed })}
          onClick={() => setSpeed(SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1)}
        >
          {speed}×
        </Button>
        <span className="ph-muted ph-roomy-only">
          {tape.recording.took_part ? t("As you saw it") : t("As a spectator")}
        </span>
      </Transport>
    </main>
  );
}

adoptIdentity();
createRoot(document.getElementById("app") as HTMLElement).render(
  <Frame>
    <ErrorBoundary>
      <ReplayPage />
    </ErrorBoundary>
  </Frame>,
);
