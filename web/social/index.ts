/** What a view imports as "playhall/social". Each panel reads the room itself. */
import "./social.css";

export { Chat } from "./chat";
export { ClaimWin, TurnClock } from "./clock";
export { withEmoticons } from "./emoticons";
export { Poll } from "./poll";
export { Scoreboard } from "./scoreboard";
export { RoomSettings, SettingsForms } from "./settings";
export { shortUid } from "./uid";
