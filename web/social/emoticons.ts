/** Lines keep their `:codes:` on the server, so that each client draws them its own way. */
export const EMOTICONS = new Map(
  Object.entries({
    smile: "🙂",
    grin: "😁",
    joy: "😂",
    wink: "😉",
    cool: "😎",
    love: "😍",
    thinking: "🤔",
    wow: "😮",
    sweat: "😅",
    sad: "🙁",
    cry: "😢",
    angry: "😠",
    sleep: "😴",
    party: "🎉",
    thumbsup: "👍",
    thumbsdown: "👎",
    clap: "👏",
    wave: "👋",
    heart: "❤️",
    fire: "🔥",
    idea: "💡",
    trophy: "🏆",
    robot: "🤖",
    eyes: "👀",
  }),
);

export function withEmoticons(text: string): string {
  return text.replace(/:([a-z]+):/gi, (typed, code) => EMOTICONS.get(code.toLowerCase()) ?? typed);
}
