/** Reading from the server, for pages that show what it has kept. */
import { Button, Notice, type RequestFailed, request, Spinner, t } from "playhall";
import { useEffect, useState } from "react";
import { askAsVisitor } from "../shell/games";
import { reload, visit } from "../shell/site";

export interface Board {
  name: string;
  title: string;
  by: "rating" | "best" | "total";
  period: "all" | "day" | "week";
  columns: string[];
  preset: string;
}

export interface ShownGame {
  name: string;
  title: string;
  boards: Board[];
  /** The presets that have one, and "" for the default queue. */
  queues: string[];
}

export const queueTitle = (queue: string): string => (queue ? t(queue) : t("Standard"));

/** A list that grows a page at a time. Give its component a `key`, if the path can change. */
export function usePages<Page extends { next: string | null }>(path: string, query: Record<string, string>) {
  const [pages, setPages] = useState<Page[]>([]);
  const [problem, setProblem] = useState<RequestFailed>();
  const [cursor, setCursor] = useState("");
  const wanted = `${path}?${new URLSearchParams({ ...query, ...(cursor && { cursor }) })}`;
  useEffect(() => {
    askAsVisitor<Page>(wanted)
      .catch((error: RequestFailed) => {
        // A leaderboard can be read by a visitor whom the server no longer knows.
        if (error.code.endsWith("_token") && !wanted.startsWith("v1/me/"))
          return request<Page>(visit.base, wanted);
        throw error;
      })
      .then((page) => setPages((earlier) => [...earlier, page]), setProblem);
  }, [wanted]);
  const next = pages.at(-1)?.next;
  const more = next && (
    <Button disabled={next === cursor} onClick={() => setCursor(next)}>
      {t("Show more")}
    </Button>
  );
  return { pages, problem, more };
}

export function NotYet({ problem }: { problem?: RequestFailed }) {
  if (!problem) return <Spinner label={t("Looking it up")} />;
  return (
    <Notice title={t("That did not work")} text={problem.message}>
      <Button onClick={reload}>{t("Try again")}</Button>
    </Notice>
  );
}
