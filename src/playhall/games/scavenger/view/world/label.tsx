import { useFrame } from "@react-three/fiber";
import { inkOn } from "playhall";
import { useCallback, useRef } from "react";
import { CanvasTexture, type Mesh, PlaneGeometry, SRGBColorSpace, Vector3 } from "three";
import { easing, PITCH, SPREAD, useResource, useStage } from "./stage";

const TEXTURE_HEIGHT = 56;
const CARD = new PlaneGeometry(1, 1).translate(0, 0.5, 0);
const place = new Vector3();

interface LabelProps {
  text: string;
  color: string;
  /** Metres above its parent. */
  height: number;
  /** Its height on the screen, however far away it is. */
  pixels?: number;
  /** Asked in every frame. */
  shown?: () => boolean;
}

/** An upright sign. It turns about the vertical axis alone, in the frame loop, to face the camera. */
export function Label({ text, color, height, pixels = 23, shown }: LabelProps) {
  const { calm } = useStage();
  const sign = useRef<Mesh>(null);
  const grown = useRef(0);
  const texture = useResource(useCallback(() => paintSign(text, color), [text, color]));

  useFrame(({ camera, size }, elapsed) => {
    const mesh = sign.current;
    if (!mesh) return;
    grown.current += (Number(shown?.() ?? true) - grown.current) * (calm ? 1 : easing(16, elapsed));
    mesh.visible = grown.current > 0.05;
    if (!mesh.visible) return;
    mesh.getWorldPosition(place);
    mesh.rotation.y = Math.atan2(camera.position.x - place.x, camera.position.z - place.z);
    const depth = -place.applyMatrix4(camera.matrixWorldInverse).z;
    const scale = (grown.current * pixels * depth * SPREAD) / size.height;
    // Seen from above, an upright sign looks shorter than it is.
    mesh.scale.set((scale * texture.image.width) / TEXTURE_HEIGHT, scale / Math.cos(PITCH), 1);
  });

  return (
    <mesh ref={sign} geometry={CARD} position-y={height} renderOrder={3} visible={false}>
      <meshBasicMaterial map={texture} transparent depthTest={false} />
    </mesh>
  );
}

function paintSign(text: string, color: string): CanvasTexture<HTMLCanvasElement> {
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (pen) {
    const font = `700 34px ${getComputedStyle(document.body).fontFamily}`;
    pen.font = font;
    canvas.width = Math.min(640, Math.ceil(pen.measureText(text).width)) + 40;
    canvas.height = TEXTURE_HEIGHT;
    Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", fillStyle: color });
    pen.roundRect(1, 1, canvas.width - 2, TEXTURE_HEIGHT - 2, TEXTURE_HEIGHT / 2);
    pen.fill();
    pen.fillStyle = inkOn(color);
    pen.fillText(text, canvas.width / 2, TEXTURE_HEIGHT / 2 + 2, canvas.width - 40);
  }
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 2 });
}
