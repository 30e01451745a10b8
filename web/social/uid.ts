const UID_LENGTH_MIN = 4;

/** The shortest start of the id, from four characters up, that nobody else's shares in any letter case. */
export function shortUid(player: string, everyone: readonly string[]): string {
  const others = everyone.filter((other) => other !== player).map((other) => other.toLowerCase());
  const characters = [...player];
  for (let length = UID_LENGTH_MIN; length < characters.length; length++) {
    const start = characters.slice(0, length).join("");
    if (!others.some((other) => other.startsWith(start.toLowerCase()))) return start;
  }
  return player;
}
