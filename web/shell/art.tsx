import { classes, PAWN } from "playhall";

const FLAG_COLORS = ["#e0503a", "#f2c23b", "#1fa79e", "#fff6e6", "#ec6fa9"];
const FLAGS = Array.from({ length: 9 }, (_, index) => {
  const along = (index + 0.5) / 9;
  return { x: 20 + along * 400, y: 22 + 168 * along * (1 - along), tilt: (0.5 - along) * 44, index };
});

function Piece({ x, y, size, color }: { x: number; y: number; size: number; color: string }) {
  return (
    <g transform={`translate(${x} ${y}) scale(${size}) translate(-16 -24.5)`}>
      <ellipse cx="16" cy="24.5" rx="7.6" ry="1.5" fill="#0003" />
      <g className="ph-art-piece">
        <path d={PAWN} fill={color} stroke={color} strokeWidth="1.2" strokeLinejoin="round" />
        <path d="M14.5 11v.9m3-.9v.9" stroke="#2d1f33" strokeWidth="1" strokeLinecap="round" />
        <path d="M15 13.5q1 .8 2 0" fill="none" stroke="#2d1f33" strokeWidth=".55" strokeLinecap="round" />
      </g>
    </g>
  );
}

/** Pieces around a table, in the lit doorway of the hall. */
export function HallArt() {
  return (
    <svg className="ph-hall-art" viewBox="0 0 440 280" aria-hidden="true">
      <path d="M84 280V160a136 136 0 0 1 272 0v120z" fill="#ffffff12" />
      <path d="M112 280V162a108 108 0 0 1 216 0v118z" fill="#f7b94a" />
      <path d="M140 280V164a80 80 0 0 1 160 0v116z" fill="#fdd98a" />
      <path d="M20 22q200 84 400 0" fill="none" stroke="#fff6e6" strokeWidth="2" strokeLinecap="round" />
      {FLAGS.map(({ x, y, tilt, index }) => (
        <path
          key={index}
          d="M-14 0h28L0 28z"
          fill={FLAG_COLORS[index % FLAG_COLORS.length]}
          transform={`translate(${x} ${y}) rotate(${tilt})`}
        />
      ))}
      <path d="M20 280v-32c0-22 90-36 200-36s200 14 200 36v32z" fill="#0b5d5a" />
      <ellipse cx="220" cy="244" rx="200" ry="32" fill="#178a84" />
      <Piece x={104} y={244} size={4.6} color="#ec6fa9" />
      <Piece x={336} y={242} size={4.9} color="#7db0ff" />
      <Piece x={212} y={246} size={6.8} color="#e0503a" />
      <g transform="translate(280 249) rotate(14)">
        <rect x="-16" y="-16" width="32" height="32" rx="7" fill="#fff6e6" />
        <path d="M-7-7h0M7-7h0M0 0h0M-7 7h0M7 7h0" stroke="#2d1f33" strokeWidth="5.5" strokeLinecap="round" />
      </g>
      <path d="m48 112 3 9 9 3-9 3-3 9-3-9-9-3 9-3zm346 10 2 7 7 2-7 2-2 7-2-7-7-2 7-2z" fill="#f7b94a" />
    </svg>
  );
}

const FELTS = ["#a9553a", "#3f5fb5", "#147d78"];

/** A game's picture on felt. Its name picks the colour, so that it is the same on every page. */
export function GameFelt(props: { name: string; icon?: string | null; className?: string }) {
  const sum = [...props.name].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return (
    <div
      className={classes("ph-game-felt", props.className)}
      style={{ backgroundColor: FELTS[sum % FELTS.length] }}
    >
      <GameIcon src={props.icon} />
    </div>
  );
}

/** A game's own picture, or a die for a game that has none. */
function GameIcon({ src }: { src: string | null | undefined }) {
  if (src) return <img className="ph-game-icon" src={src} alt="" />;
  return (
    <svg className="ph-game-icon" viewBox="0 0 96 96" aria-hidden="true">
      <g transform="translate(48 46) rotate(-10)">
        <rect x="-32" y="-27" width="64" height="64" rx="14" fill="#0003" />
        <rect x="-32" y="-32" width="64" height="64" rx="14" fill="#fff6e6" />
        <path
          d="M-15-15h0M15-15h0M0 0h0M-15 15h0M15 15h0"
          stroke="#d1402a"
          strokeWidth="12"
          strokeLinecap="round"
        />
      </g>
    </svg>
  );
}
