const HOOKS = "Call every hook on every render: above any early return, and outside conditions and loops.";
const PROPERTIES =
  "Check what the view gives each tag: `person` takes people[id], for example, and not the id.";
const LOOP =
  "The view sets state while it draws. Give onClick a function, and give effects their dependencies.";

/** React's small build throws numbers. These are the ones that a view meets, by what to do about each. */
const REMEDIES: Record<string, (detail: string) => string> = {
  31: (found) =>
    `An object cannot be drawn as text, and this is one: ${found}. Draw one of its fields, or close a tag that is left open.`,
  62: () => 'The style property takes an object, such as { color: "red" }, and not a string.',
  130: (found) => `A tag is ${found} in place of a component. Check its name and its import.`,
  137: (tag) => `<${tag}> cannot have children. Close it with "/>".`,
  185: () => LOOP,
  300: () => HOOKS,
  301: () => LOOP,
  310: () => HOOKS,
  321: () => "A hook was called outside a component. Call it at the top of the view's function.",
};

/** An error from drawing a view, for its author: in words, and with the place in their file if it has one. */
export function explain(error: unknown): string {
  const text = String(error);
  const [, code = "", detail = ""] = /Minified React error #(\d+)(?:.*?args\[\]=([^&\s]*))?/.exec(text) ?? [];
  const remedy = REMEDIES[code]?.(decodeURIComponent(detail));
  if (remedy) return remedy;
  const frames = (error instanceof Error && error.stack) || "";
  const [, file, line] = /\/views\/\S*\/([^/\s?]+)(?:\?\S*?)?:(\d+):\d+/.exec(frames) ?? [];
  if (file) return `${file}, line ${line}: ${text}`;
  return error instanceof TypeError ? `${text}. ${PROPERTIES}` : text;
}
