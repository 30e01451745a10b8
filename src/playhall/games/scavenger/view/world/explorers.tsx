import { useFrame } from "@react-three/fiber";
import { isolate, type Person, useMembers, useYou } from "playhall";
import { withEmoticons } from "playhall/social";
import { memo, useCallback, useEffect, useRef, useState } from "react";
import { type Group, MathUtils, type Mesh, Vector3 } from "three";
import { ARROW, explorerModel, FOOT } from "../art/figures";
import { itemModel, TINTS } from "../art/items";
import { PAINT } from "../art/solids";
import { bearing, CHEST, distance, type Spot, treasures, useAction, useSelect, useSession } from "../room";
import type { Item } from "../types";
import { Label } from "./label";
import { DISC, easing, metres, SHADOW, useResource, useStage } from "./stage";

const SPEECH_LETTERS = 34;
const SPEECH_MS = 5000;
const goal = new Vector3();

export function Explorers() {
  const { people, seats } = useMembers();
  const you = useYou();
  return seats.map((id) => people[id] && <Explorer key={id} id={id} person={people[id]} own={id === you} />);
}

const Explorer = memo(function Explorer({ id, person, own }: { id: string; person: Person; own: boolean }) {
  const { legs, motion, calm } = useStage();
  const steered = useSession().live && own;
  const color = person.online ? person.color : "#a9a7b8";
  const geometry = useResource(useCallback(() => explorerModel(color), [color]));
  const group = useRef<Group>(null);
  const figure = useRef<Group>(null);
  const gait = useRef({ placed: false, phase: 0, swing: 0, facing: 0 }).current;

  useFrame((_, elapsed) => {
    const spot = steered ? legs.spot() : motion.read(id);
    if (!spot || !group.current || !figure.current) return;
    const { position } = group.current;
    goal.set(...metres(spot));
    if (!gait.placed) position.copy(goal);
    gait.placed = true;
    // Easing hides a correction of one's own place, and the unevenness of another player's network.
    const step = goal.sub(position).multiplyScalar(easing(steered ? 40 : 14, elapsed));
    position.add(step);

    const speed = step.length() / Math.max(elapsed, 0.001);
    if (steered) gait.facing = Math.PI - legs.heading;
    else if (speed > 0.5) gait.facing = Math.atan2(step.x, step.z);
    gait.phase += step.length() * 2.6;
    gait.swing += (Math.min(1, speed / 4) - gait.swing) * easing(14, elapsed);
    const { rotation, children } = figure.current;
    const turn = MathUtils.euclideanModulo(gait.facing - rotation.y + Math.PI, Math.PI * 2) - Math.PI;
    const stride = Math.sin(gait.phase) * gait.swing;
    rotation.y += turn * easing(16, elapsed);
    rotation.z = calm ? 0 : stride * 0.07;
    figure.current.position.y = calm ? 0 : Math.abs(stride) * 0.12;
    children[0]?.position.setZ(stride * 0.3);
    children[1]?.position.setZ(stride * -0.3);
  });

  return (
    <group ref={group}>
      <group ref={figure} scale={1.1}>
        <mesh geometry={FOOT} material={PAINT} position-x={-0.18} />
        <mesh geometry={FOOT} material={PAINT} position-x={0.18} />
        <mesh geometry={geometry} material={PAINT} />
      </group>
      <mesh geometry={DISC} material={SHADOW} scale={0.6} position-y={0.05} />
      {own && <Belongings />}
      <NameOrSpeech
        id={id}
        name={own ? null : `${isolate(person.name)}${person.online ? "" : " (away)"}`}
        color={color}
      />
    </group>
  );
});

/** A chat line takes the name's place for a moment, since a phone has no room to show the chat. */
function NameOrSpeech({ id, name, color }: { id: string; name: string | null; color: string }) {
  const [speech, setSpeech] = useState<string | null>(null);
  useAction("Said", (said) => {
    if (said?.player !== id) return;
    const letters = [...withEmoticons(said.text)];
    setSpeech(`“${letters.slice(0, SPEECH_LETTERS).join("")}${letters.length > SPEECH_LETTERS ? "…" : ""}”`);
  });
  useEffect(() => {
    if (!speech) return;
    const timer = setTimeout(() => setSpeech(null), SPEECH_MS);
    return () => clearTimeout(timer);
  }, [speech]);
  const text = speech ?? name;
  return text && <Label text={text} color={color} height={2.3} />;
}

/** What only its player sees of an explorer: the bag's contents overhead, and arrows to each goal. */
function Belongings() {
  const hunting = useSelect((state) => state.round.phase === "hunting");
  const carried = useSelect((state) => state.bag.items);
  const wishes = useSelect((state) => state.wishes.items);
  const lying = useSelect((state) => state.ground.items);
  const laden = useSelect((state) => treasures(state).length > 0);
  if (!hunting) return null;
  return (
    <>
      {carried.map((item, index) => (
        <Carried key={item.id} item={item} offset={index - (carried.length - 1) / 2} />
      ))}
      {wishes.map(
        ({ id, tint }) => lying[id] && <Pointer key={id} to={lying[id].spot} color={TINTS[tint]} />,
      )}
      {laden && <Pointer to={CHEST} color="#8a5632" size={1.35} />}
    </>
  );
}

function Carried({ item, offset }: { item: Item; offset: number }) {
  const { calm } = useStage();
  const mesh = useRef<Mesh>(null);
  useFrame((_, elapsed) => {
    const share = calm ? 1 : easing(8, elapsed);
    mesh.current?.position.lerp(goal.set(offset * 0.72, 2.65 - Math.abs(offset) * 0.2, 0), share);
    mesh.current?.scale.lerp(goal.setScalar(0.62), share * (calm ? 1 : 0.6));
  });
  return (
    <mesh
      ref={mesh}
      geometry={itemModel(item)}
      material={PAINT}
      position-y={0.9}
      rotation-x={-0.35}
      scale={1.5}
    />
  );
}

function Pointer({ to, color, size = 1 }: { to: Spot; color: string; size?: number }) {
  const { legs } = useStage();
  const group = useRef<Group>(null);
  useFrame(() => {
    const from = legs.spot();
    if (!from || !group.current) return;
    group.current.rotation.y = -bearing(from, to);
    group.current.visible = distance(from, to) > 450;
  });
  return (
    <group ref={group} position-y={1.4}>
      {/* Raised and drawn over trees, so that an arrow to the north clears the player's hat. */}
      <mesh geometry={ARROW} position-z={-2.8} scale={[size * 1.4, 1, size * 1.25]} renderOrder={1}>
        <meshBasicMaterial color="#fffcf5" transparent depthTest={false} />
      </mesh>
      <mesh geometry={ARROW} position-z={-2.8} scale={size} renderOrder={2}>
        <meshBasicMaterial color={color} transparent depthTest={false} />
      </mesh>
    </group>
  );
}
