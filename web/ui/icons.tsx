const PATHS = {
  arrow: "M5 12h14m-6-6 6 6-6 6",
  bot: "M6 9h12a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zm6 0V4m-3 9.5v1.5m6-1.5v1.5",
  chat: "M6 5h12a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-6l-4.5 4v-4H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z",
  check: "m5 13 4.5 4.5L19 7",
  clock: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 4.5V12l3 2",
  close: "m6 6 12 12M18 6 6 18",
  crown: "m4 7 4.5 4L12 5l3.5 6L20 7l-1.5 11h-13z",
  eye: "M2.5 12C5 7.5 8 5.5 12 5.5s7 2 9.5 6.5c-2.5 4.5-5.5 6.5-9.5 6.5S5 16.5 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  globe: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18z",
  help: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM9.5 9.5a2.5 2.5 0 1 1 3.6 2.2c-.7.4-1.1.9-1.1 1.6m0 3.2v.1",
  leave: "M10 4H6a1 1 0 0 0-1 1v14a1 1 0 0 0 1 1h4m0-8h10m-4-4 4 4-4 4",
  link: "m9.5 14.5 5-5M11 6.5l1-1a4.6 4.6 0 0 1 6.5 6.5l-1 1M13 17.5l-1 1A4.6 4.6 0 0 1 5.5 12l1-1",
  play: "M8 5v14l11-7z",
  plus: "M12 5v14M5 12h14",
  sound: "M4 9.5v5h3.5L12 19V5L7.5 9.5zm12 0a3.5 3.5 0 0 1 0 5M18.5 6.5a7.5 7.5 0 0 1 0 11",
  silence: "M4 9.5v5h3.5L12 19V5L7.5 9.5zm12 0 5 5m0-5-5 5",
  rewatch: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm-1.8 5.8v6.4l5-3.2z",
  again: "M19.5 13A7.5 7.5 0 1 1 17 6.5L19.5 9m0-5v5h-5",
};

export type IconName = keyof typeof PATHS;

/** A line icon in the text's colour: one of ours by `name`, or any `path` on a 24 by 24 grid. */
export function Icon({ name, path }: { name?: IconName; path?: string }) {
  return (
    <svg className="ph-icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={name ? PATHS[name] : path} />
    </svg>
  );
}
