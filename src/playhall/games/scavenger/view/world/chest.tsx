import { useFrame } from "@react-three/fiber";
import { t, useMembers } from "playhall";
import { useEffect, useRef, useState } from "react";
import type { Group, Mesh } from "three";
import { CHEST_BODY, CHEST_LID } from "../art/figures";
import { model, PAINT, rod } from "../art/solids";
import { treasures, useAction, useSelect } from "../room";
import type { Earned } from "../types";
import { Label } from "./label";
import { easing, useStage } from "./stage";

const CHEER_SECONDS = 1.3;
const COIN = model(["#ffd23f", rod(0.17, 0.06)]);

/** It opens for a player who has something for it, and throws coins when anyone scores. */
export function Chest() {
  const { calm } = useStage();
  const laden = useSelect((state) => state.round.phase === "hunting" && treasures(state).length > 0);
  const [cheer, setCheer] = useState<(Earned & { at: number }) | null>(null);
  const lid = useRef<Mesh>(null);

  useAction("Earned", (earned) => earned && setCheer({ ...earned, at: performance.now() }));
  useEffect(() => {
    if (!cheer) return;
    const timer = setTimeout(() => setCheer(null), CHEER_SECONDS * 1000);
    return () => clearTimeout(timer);
  }, [cheer]);
  useFrame((_, elapsed) => {
    const { rotation } = lid.current ?? {};
    if (rotation) rotation.x += ((laden || cheer ? -1.35 : 0) - rotation.x) * (calm ? 1 : easing(9, elapsed));
  });

  return (
    <>
      <mesh geometry={CHEST_BODY} material={PAINT} />
      <mesh ref={lid} geometry={CHEST_LID} material={PAINT} position={[0, 0.78, -0.52]} />
      {laden && !cheer && <Label text={t("Bring it here")} color="#ffd23f" height={2} />}
      {cheer && <Cheer key={cheer.at} {...cheer} />}
    </>
  );
}

function Cheer({ player, points, at }: Earned & { at: number }) {
  const { calm } = useStage();
  const color = useMembers().people[player]?.color ?? "#ffd23f";
  const sign = useRef<Group>(null);
  const coins = useRef<Group>(null);
  const angles = Array.from({ length: calm ? 0 : 6 + points * 3 }, (_, index) => index * 2.4);

  useFrame(() => {
    const age = calm ? 0 : (performance.now() - at) / 1000;
    sign.current?.position.setY(age * 1.2);
    coins.current?.children.forEach((coin, index) => {
      const angle = angles[index] ?? 0;
      const out = age * (1.3 + (index % 3) * 0.6);
      coin.position.set(
        Math.cos(angle) * out,
        0.9 + age * (7 + (index % 4) - age * 8),
        Math.sin(angle) * out,
      );
      coin.rotation.set(age * 9 + index, 0, age * 5);
    });
  });
  return (
    <>
      <group ref={sign}>
        <Label text={`+${points}`} color={color} height={3.2} pixels={40} />
      </group>
      <group ref={coins}>
        {angles.map((angle) => (
          <mesh key={angle} geometry={COIN} material={PAINT} />
        ))}
      </group>
    </>
  );
}
