/** Runs in every page of `playhall dev`: swaps views, and shows what the terminal says. */
import { Button } from "playhall";
import { useEffect, useState, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";
import { currentStatus, send, start, watchStatus } from "./channel";
import { Gauges } from "./gauges";
import { installNetwork } from "./network";
import "./dev.css";

const NEWS_MS = 8000;

function Notices() {
  const { faults, news } = useSyncExternalStore(watchStatus, currentStatus);
  const [dismissed, setDismissed] = useState<string[]>([]);
  const dismiss = (key: string) => setDismissed((keys) => [...keys, key]);
  const newsId = news?.id;
  useEffect(() => {
    if (!newsId) return;
    const timer = setTimeout(() => dismiss(newsId), NEWS_MS);
    return () => clearTimeout(timer);
  }, [newsId]);
  useEffect(() => {
    if (!newsId && faults.length === 0) setDismissed([]);
  }, [newsId, faults.length]);
  const open = faults.filter((fault) => !dismissed.includes(fault.id));
  return (
    <aside className="ph-dev-notices" aria-label="Development">
      {open.map((fault) => (
        <div key={fault.source} className="ph-panel ph-dev-fault" role="alert">
          <h2>{fault.title}</h2>
          {fault.detail && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
            <pre tabIndex={0}>{fault.detail}</pre>
          )}
          <div className="ph-row">
            <Button small onClick={() => dismiss(fault.id)}>
              Hide
            </Button>
            {fault.afresh && (
              <Button small onClick={() => send({ t: "afresh" })}>
                {fault.source === "room"
                  ? "Start the room afresh"
                  : "Take the new rules and start the room afresh"}
              </Button>
            )}
          </div>
        </div>
      ))}
      <div role="status">
        {news && faults.length === 0 && !dismissed.includes(news.id) && (
          <p className="ph-dev-news ph-good">
            <strong>{news.title}.</strong> {news.detail}
          </p>
        )}
      </div>
    </aside>
  );
}

installNetwork();
start();
createRoot(document.body.appendChild(document.createElement("div"))).render(<Gauges />);
// Players side by side are frames, and one set of notices is enough.
if (parent === window)
  createRoot(document.body.appendChild(document.createElement("div"))).render(<Notices />);
