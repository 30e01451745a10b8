/** Short tunes that need no sound file, and the switch that lets them play. */

import { useEffect } from "react";
import { t } from "../client/language";
import { useRemembered } from "../react/page";
import { useSession } from "../react/room";
import { Button } from "./basics";

const NOTE_SECONDS = 0.09;

let speaker: AudioContext | undefined;
let switchedOn = false;

/** Browsers let a page make sound only from a gesture on. */
function wakeSpeaker() {
  if (!("AudioContext" in window)) return;
  speaker ??= new AudioContext();
  if (speaker.state !== "running") speaker.resume().catch(() => {});
}

/** Plays these notes one after another, if the page has a `SoundSwitch` that is on. */
export function chime(notesHertz: readonly number[]): void {
  if (!speaker || !switchedOn) return;
  for (const [index, frequency] of notesHertz.entries()) {
    const start = speaker.currentTime + index * NOTE_SECONDS;
    const volume = new GainNode(speaker, { gain: 0 });
    volume.gain.setTargetAtTime(0.16, start, 0.005);
    volume.gain.setTargetAtTime(0, start + 0.04, 0.09);
    const tone = new OscillatorNode(speaker, { type: "triangle", frequency });
    tone.connect(volume).connect(speaker.destination);
    tone.start(start);
    tone.stop(start + 0.7);
  }
}

/** Its position is remembered for each game. */
export function SoundSwitch() {
  const { game, live } = useSession();
  const [silent, setSilent] = useRemembered(`playhall:${game}-silent`);
  useEffect(() => {
    if (silent || !live) return;
    switchedOn = true;
    const listening = new AbortController();
    for (const gesture of ["pointerup", "keyup"])
      addEventListener(gesture, wakeSpeaker, { signal: listening.signal });
    return () => {
      switchedOn = false;
      listening.abort();
    };
  }, [silent, live]);
  return (
    <Button
      small
      icon={silent ? "silence" : "sound"}
      aria-label={t("Sound")}
      title={t("Sound")}
      aria-pressed={!silent}
      onClick={() => setSilent(!silent)}
    />
  );
}
