import {
  Component,
  type ComponentType,
  type ReactNode,
  Suspense,
  useMemo,
  useSyncExternalStore,
} from "react";
import type { Session } from "../client";
import { t } from "../client/language";
import { Notice, Spinner } from "../ui/basics";
import { explain } from "./errors";
import { SessionContext } from "./room";

/** What a game's view module exports. */
export interface ViewModule {
  default: ComponentType;
  /** "column" (the default) and "wide" are centred and scroll; "full" fills all that is under the header. */
  layout?: "column" | "wide" | "full";
  /** False when the view draws the waiting phase itself. */
  waitingRoom?: boolean;
  /** Drawn in the page's own waiting room, under its heading. */
  Waiting?: ComponentType;
}

/** Where a view's files are, relative to the page's base. */
export interface ViewAddress {
  script: string;
  styles: string | null;
}

let currentStyles: HTMLLinkElement | null = null;

/** Loads a view. Its style sheet replaces that of the view loaded before it. */
export async function loadView({ script, styles }: ViewAddress): Promise<ViewModule> {
  const link = styles
    ? Object.assign(document.createElement("link"), { rel: "stylesheet", href: styles })
    : null;
  const styled = new Promise((done) => {
    if (!link) return done(null);
    link.onload = link.onerror = done;
    document.head.append(link);
  });
  try {
    const [view] = await Promise.all([import(new URL(script, document.baseURI).href), styled]);
    if (!view.default)
      throw new Error("The view has no default export. Export its component as the default.");
    currentStyles?.remove();
    currentStyles = link;
    return view;
  } catch (error) {
    link?.remove();
    throw error;
  }
}

/** Draws a game's view from any session, live or still. */
export function GameView({ session, view }: { session: Session; view: ViewModule }) {
  const { store } = session;
  const online = useSyncExternalStore(store.subscribe, () => store.snapshot().status === "online");
  // A new connection may bring mended rules, and a state that can be drawn.
  const attempt = useMemo(() => [view, online], [view, online]);
  return (
    <SessionContext value={session}>
      <div className={`ph-view ph-view-${view.layout ?? "column"}`}>
        <ErrorBoundary resetBy={attempt}>
          <Suspense fallback={<Spinner label={t("Loading the game")} />}>
            <view.default />
          </Suspense>
        </ErrorBoundary>
      </div>
    </SessionContext>
  );
}

interface BoundaryProps {
  /** A new value clears the error, as when a mended view is swapped in. */
  resetBy?: unknown;
  children: ReactNode;
}

interface BoundaryState {
  error: string | null;
  resetBy?: unknown;
}

export class ErrorBoundary extends Component<BoundaryProps, BoundaryState> {
  state: BoundaryState = { error: null };

  static getDerivedStateFromError(error: unknown) {
    return { error: explain(error) };
  }

  static getDerivedStateFromProps({ resetBy }: BoundaryProps, state: BoundaryState) {
    return resetBy === state.resetBy ? null : { error: null, resetBy };
  }

  render() {
    if (this.state.error === null) return this.props.children;
    return (
      <Notice title={t("This could not be drawn")} text={t("The game itself is safe on the server.")}>
        <pre>{this.state.error}</pre>
        <button type="button" className="ph-button ph-primary" onClick={() => this.setState({ error: null })}>
          {t("Try again")}
        </button>
      </Notice>
    );
  }
}
