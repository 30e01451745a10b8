import { useFrame } from "@react-three/fiber";
import { memo, useRef, useState } from "react";
import { type Group, MathUtils, type Mesh, MeshBasicMaterial, RingGeometry } from "three";
import { itemModel } from "../art/items";
import { PAINT } from "../art/solids";
import { distance, holds, useSelect, useSession } from "../room";
import type { Lying } from "../types";
import { itemName } from "../words";
import { Label } from "./label";
import { DISC, metres, SHADOW, useStage } from "./stage";

const NAME_WITHIN = 420;
const ARRIVAL_SECONDS = 0.4;
const HALO = new RingGeometry(0.78, 0.98, 24).rotateX(-Math.PI / 2);
const GOLD = new MeshBasicMaterial({ color: "#ffd23f" });
const GLOW = new MeshBasicMaterial({ color: "#fff6c2", transparent: true, opacity: 0.55, depthWrite: false });

export function Items() {
  const items = useSelect((state) => state.ground.items);
  const wishes = useSelect((state) => state.wishes.items);
  return Object.entries(items).map(([id, lying]) => (
    <GroundItem key={id} lying={lying} wished={holds(wishes, lying.item)} />
  ));
}

const GroundItem = memo(function GroundItem({ lying, wished }: { lying: Lying; wished: boolean }) {
  const { legs, motion, calm, dark } = useStage();
  const session = useSession();
  const { item, spot, dropped_by } = lying;
  const group = useRef<Group>(null);
  const body = useRef<Mesh>(null);
  const [arrival] = useState(() => {
    const thrown = dropped_by !== null && session.now() - lying.dropped_at < 1;
    const mine = dropped_by === session.store.snapshot().you;
    return {
      at: performance.now(),
      from: (thrown && (mine ? legs.spot() : motion.read(dropped_by))) || spot,
    };
  });

  useFrame(() => {
    const now = performance.now();
    const landed = calm ? 1 : Math.min(1, (now - arrival.at) / 1000 / ARRIVAL_SECONDS);
    const beat = calm ? 0 : now / 600 + spot[0];
    const along = (axis: 0 | 1) => MathUtils.lerp(arrival.from[axis], spot[axis], landed);
    group.current?.position.set(...metres([along(0), along(1)]));
    group.current?.scale.setScalar(0.4 + 0.6 * landed);
    // Items sway rather than spin, so that their outline stays easy to read.
    body.current?.rotation.set(-0.35, Math.sin(beat * 0.7) * 0.5 - 0.2, 0);
    body.current?.position.setY(0.85 + Math.sin(beat) * 0.07 + Math.sin(landed * Math.PI) * 1.2);
  });

  const isNear = () => {
    const mine = legs.spot();
    return wished || (mine !== undefined && distance(mine, spot) < NAME_WITHIN);
  };
  return (
    <group ref={group}>
      <mesh ref={body} geometry={itemModel(item)} material={PAINT} scale={1.25} />
      {wished && <mesh geometry={HALO} material={GOLD} position-y={0.06} />}
      <mesh geometry={DISC} material={wished ? GLOW : SHADOW} scale={wished ? 0.8 : 0.5} position-y={0.05} />
      <Label
        text={wished ? `★ ${itemName(item)}` : itemName(item)}
        color={wished ? "#ffd23f" : dark ? "#2a2134" : "#fffcf5"}
        height={1.8}
        shown={isNear}
      />
    </group>
  );
});
