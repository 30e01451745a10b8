/** A chime when the countdown starts, and the switch for it. */
import { Button, Icon, useRemembered } from "playhall";
import { useEffect } from "react";
import { ICONS } from "./art";
import { useAction, useSession } from "./state";

const NOTES_HERTZ = [523, 659, 784, 1047];
const NOTE_SECONDS = 0.09;

let speaker: AudioContext | undefined;

/** Browsers let a page make sound only from a gesture on. */
function wakeSpeaker() {
  if (!("AudioContext" in window)) return;
  speaker ??= new AudioContext();
  if (speaker.state !== "running") speaker.resume().catch(() => {});
}

function chime() {
  if (!speaker) return;
  for (const [index, frequency] of NOTES_HERTZ.entries()) {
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

export function SoundSwitch() {
  const { live } = useSession();
  const [silent, setSilent] = useRemembered("playhall:robots-silent");
  useAction("CountdownStarted", () => silent || chime());
  useEffect(() => {
    if (silent || !live) return;
    const listening = new AbortController();
    for (const gesture of ["pointerup", "keyup"])
      addEventListener(gesture, wakeSpeaker, { signal: listening.signal });
    return () => listening.abort();
  }, [silent, live]);
  return (
    <Button small aria-label="Sound" title="Sound" aria-pressed={!silent} onClick={() => setSilent(!silent)}>
      <Icon path={silent ? ICONS.silence : ICONS.sound} />
    </Button>
  );
}
