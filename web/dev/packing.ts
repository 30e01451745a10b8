/** Client slices as JSON. Unlike replicated state, they may hold a Map or a Set. */

export const pack = (value: unknown): string =>
  JSON.stringify(value, (_, part) => {
    if (part instanceof Map) return { $map: [...part] };
    return part instanceof Set ? { $set: [...part] } : part;
  });

/** A tab is not trusted to have sent JSON. */
export function unpack(text: string): Record<string, unknown> {
  try {
    const revive = (_: string, part: { $map?: []; $set?: [] } | null) =>
      part?.$map ? new Map(part.$map) : part?.$set ? new Set(part.$set) : part;
    return { ...JSON.parse(text, revive) };
  } catch {
    return {};
  }
}
