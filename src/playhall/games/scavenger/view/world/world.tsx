/** The island, drawn from the store. React renders when things come and go; frames only move them. */
import { Canvas, useFrame, useThree } from "@react-three/fiber";
import { Motion, t } from "playhall";
import { memo, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { setConsoleFunction, Vector3 } from "three";
import { sceneryModel } from "../art/scenery";
import type { Legs } from "../legs";
import { useMedia } from "../media";
import { positions, useSelect, useSession } from "../room";
import { Chest } from "./chest";
import { Explorers } from "./explorers";
import { Items } from "./items";
import { easing, FIELD_OF_VIEW, metres, PITCH, SPREAD, StageContext, useResource, useStage } from "./stage";

/** Night tints only the scenery, so that items and players keep their colours. */
const DAY = { sea: "#5cc3d6", scenery: "#ffffff" };
const NIGHT = { sea: "#1c3563", scenery: "#5a7cba" };
const CAMERA = { fov: FIELD_OF_VIEW, near: 10, far: 200 };
/** How long frames go on after a change, when they are drawn only on demand. */
const AWAKE_MS = 1000;
const SLOW_FRAME_SECONDS = 1 / 25;
const SLOW_FRAMES_MAX = 20;

// react-three-fiber 9 makes a THREE.Clock, and three.js warns every player that it is deprecated.
setConsoleFunction((level, message, ...details) => {
  if (!message.includes("Clock: This module has been deprecated")) console[level](message, ...details);
});

export const World = memo(function World({ legs }: { legs: Legs }) {
  const session = useSession();
  const dark = useMedia("(prefers-color-scheme: dark)");
  const calm = useMedia("(prefers-reduced-motion: reduce)") || !session.live;
  const jump = session.live ? 600 : 1500; // A replay's samples are a second's walk apart.
  const motion = useMemo(() => new Motion(session, positions, { jump, sampled: true }), [session, jump]);
  const stage = useMemo(() => ({ legs, motion, dark, calm }), [legs, motion, dark, calm]);
  const [sharpest, setSharpest] = useState(2);
  useEffect(() => motion.follow(), [motion]);

  return (
    <div className="scav-world" role="img" aria-label={t("The island, seen from the south")}>
      <Canvas
        flat
        dpr={[0.5, sharpest]}
        camera={CAMERA}
        gl={{ alpha: false }}
        frameloop={calm ? "demand" : "always"}
      >
        <StageContext value={stage}>
          <hemisphereLight args={["#ffffff", "#e6e6d0", 2]} />
          <directionalLight color="#fff3da" intensity={1.5} position={[-4, 8, 6]} />
          <FollowingCamera />
          {sharpest > 1 && <SlowFrames onSlow={() => setSharpest(sharpest - 0.5)} />}
          {calm && <FramesOnChange />}
          <Scenery />
          <Chest />
          <Items />
          <Explorers />
        </StageContext>
      </Canvas>
    </div>
  );
});

function Scenery() {
  // Each welcome brings an equal island as a new object.
  const island = useSelect((state) => JSON.stringify(state.island));
  const geometry = useResource(useCallback(() => sceneryModel(JSON.parse(island)), [island]));
  const { sea, scenery } = useStage().dark ? NIGHT : DAY;
  return (
    <>
      <color attach="background" args={[sea]} />
      <mesh geometry={geometry}>
        <meshLambertMaterial vertexColors color={scenery} />
      </mesh>
    </>
  );
}

/** North is always up, so keys, stick and arrows agree. A spectator or a replay sees the whole island. */
function FollowingCamera() {
  const { legs, calm } = useStage();
  const { live } = useSession();
  const radius = useSelect((state) => state.island.radius / 100);
  const focus = useRef<Vector3>(null);
  useFrame(({ camera, size }, elapsed) => {
    const spot = live ? legs.spot() : undefined;
    const goal = new Vector3(...metres(spot ?? [0, 150], 0.8));
    focus.current = focus.current?.lerp(goal, calm ? 1 : easing(7, elapsed)) ?? goal;
    const wide = size.width / size.height;
    const close = Math.max(13 / wide, Math.min(17.5, size.height / 26));
    const range = (spot ? close : radius * Math.max(2.3 / wide, 1.8)) / SPREAD;
    camera.position.set(0, Math.sin(PITCH) * range, Math.cos(PITCH) * range).add(focus.current);
    camera.lookAt(focus.current);
    camera.updateMatrixWorld();
    if (camera.far === range * 2) return;
    Object.assign(camera, { near: range / 3, far: range * 2 }).updateProjectionMatrix();
  });
  return null;
}

/** Notices a run of slow frames, so that a weak phone can trade sharpness for smoothness. */
function SlowFrames({ onSlow }: { onSlow(): void }) {
  const run = useRef(0);
  useFrame((_, elapsed) => {
    run.current = elapsed > SLOW_FRAME_SECONDS ? (run.current + 1) % (SLOW_FRAMES_MAX + 1) : 0;
    if (run.current === SLOW_FRAMES_MAX) onSlow();
  });
  return null;
}

/** With nothing bobbing or swaying, a still scene needs no frames. */
function FramesOnChange() {
  const { legs } = useStage();
  const { store } = useSession();
  const invalidate = useThree((three) => three.invalidate);
  const changedAt = useRef(performance.now());
  useEffect(() => {
    const wake = () => {
      changedAt.current = performance.now();
      invalidate();
    };
    const stops = [store.subscribe(wake), legs.onSteer(wake)];
    return () => {
      for (const stop of stops) stop();
    };
  }, [store, legs, invalidate]);
  useFrame(() => {
    if (legs.walking) changedAt.current = performance.now();
    if (performance.now() - changedAt.current < AWAKE_MS) invalidate();
  });
  return null;
}
