/** Lines keep their `:codes:` on the server, so that each client draws them its own way. */
export const EMOTICONS = new Map(
  Object.entries({
    // These eighteen are the codes that classic Robots clients have pictures for.
    smile: "🙂",
    grin: "😁",
    lol: "😂",
    wink: "😉",
    cool: "😎",
    love: "😍",
    stars: "🤩",
    geek: "🤓",
    crazy: "🤪",
    huh: "🤔",
    omg: "😮",
    wtf: "🤯",
    whoopsy: "😅",
    waiting: "🥱",
    sad: "😢",
    pout: "😒",
    ugh: "😩",
    damn: "😠",
    thumbsup: "👍",
    clap: "👏",
    wave: "👋",
    party: "🎉",
    heart: "❤️",
    robot: "🤖",
  }),
);

export function withEmoticons(text: string): string {
  return text.replace(/:([a-z]+):/gi, (typed, code) => EMOTICONS.get(code.toLowerCase()) ?? typed);
}
