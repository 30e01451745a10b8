/** What surrounds every page: header, banner, toasts, the live region and the tab's title. */
import {
  Button,
  Dialog,
  fetchLobby,
  Notice,
  PAWN,
  type Page,
  PageContext,
  type Problem,
  request,
  t,
  usePage,
} from "playhall";
import { type MouseEvent, type ReactNode, useEffect, useMemo, useState } from "react";
import { translate } from "../client/language";
import { LanguageSwitch } from "./language";
import { clickForSecondFingers, guardDoubleClicks } from "./pointers";
import { address, embedded, go, onHeldUp, pageData, reload, site, visit } from "./site";
import { surviveTranslation } from "./translation";

const TOAST_MS = 4500;
const TOASTS_MAX = 3;
const plainTitle = site.title ? translate(document.title, site.title) : document.title;
const roomLink = location.origin + location.pathname;

guardDoubleClicks();
clickForSecondFingers();
surviveTranslation();

export function Frame({ children }: { children: ReactNode }) {
  const [toasts, setToasts] = useState<{ text: string }[]>([]);
  const [announcements, setAnnouncements] = useState<{ id: number; text: string }[]>([]);
  const [flags, setFlags] = useState<{ text: string }[]>([]);
  const [shownLink, setShownLink] = useState<string | null>(null);

  const page = useMemo<Page>(() => {
    let announced = 0;
    function toast(text: string) {
      const shown = { text };
      setToasts((all) => [...all.filter((other) => other.text !== text), shown].slice(-TOASTS_MAX));
      setTimeout(() => setToasts((all) => all.filter((other) => other !== shown)), TOAST_MS);
    }
    async function share(link: string, text?: string) {
      const whole = text ? `${text} ${link}` : link;
      try {
        if ("share" in navigator && matchMedia("(pointer: coarse)").matches) {
          await navigator.share({ title: plainTitle, text, url: link });
        } else {
          await navigator.clipboard.writeText(whole);
          toast(text ? t("Copied. Send it to a friend.") : t("Link copied. Send it to a friend."));
        }
      } catch (error) {
        // Plain HTTP, as on a home network, has neither sharing nor a clipboard.
        if ((error as Error).name !== "AbortError") setShownLink(whole);
      }
    }
    return {
      go,
      toast,
      game: "game" in pageData ? pageData.game : undefined,
      announce(text, untrue) {
        const id = ++announced;
        setAnnouncements((all) => [...all.slice(-2), { id, text }]);
        untrue?.addEventListener("abort", () =>
          setAnnouncements((all) => all.filter((other) => other.id !== id)),
        );
      },
      flagTitle(text) {
        const flag = { text };
        setFlags((all) => [...all, flag]);
        return () => setFlags((all) => all.filter((other) => other !== flag));
      },
      invite: () => share(roomLink),
      share: (path, text) => share(new URL(path, document.baseURI).href, text),
      read: (path) => request(visit.base, path, undefined, visit.identity.token),
    };
  }, []);

  useEffect(
    () => onHeldUp(() => page.toast(t("No connection. The page will open as soon as it is back."))),
    [page],
  );

  const flag = flags.at(-1)?.text;
  useEffect(() => {
    document.title = flag ? `● ${flag} · ${plainTitle}` : plainTitle;
  }, [flag]);

  return (
    <PageContext value={page}>
      {children}
      <div className="ph-toasts" aria-live="polite">
        {toasts.map(({ text }) => (
          <p key={text}>{text}</p>
        ))}
      </div>
      <div className="ph-hidden" aria-live="polite" data-testid="announcements">
        {announcements.map(({ id, text }) => (
          <p key={id}>{text}</p>
        ))}
      </div>
      {shownLink && (
        <Dialog
          title={shownLink === roomLink ? t("Invite a friend") : t("Share this link")}
          onClose={() => setShownLink(null)}
        >
          <InviteLink link={shownLink} />
        </Dialog>
      )}
    </PageContext>
  );
}

export function InviteLink({ link = roomLink }: { link?: string }) {
  return (
    <label className="ph-field ph-invite-link">
      <span>
        {link === roomLink ? t("Anyone with this link can join") : t("Anyone with this link can open it")}
      </span>
      <input readOnly value={link} onFocus={(event) => event.target.select()} />
    </label>
  );
}

function Logo() {
  return (
    <svg viewBox="0 0 32 32" aria-hidden="true">
      <path d="M3 15a13 13 0 0 1 26 0v13a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z" fill="#d1402a" />
      <path
        d={PAWN}
        fill="#fff6e6"
        stroke="#fff6e6"
        strokeWidth="2.4"
        strokeLinejoin="round"
        transform="translate(0 1)"
      />
      <path d="M14.2 12v1.4m3.6-1.4v1.4" stroke="#2d1f33" strokeWidth="1.5" strokeLinecap="round" />
    </svg>
  );
}

export function Header(props: { title?: string; onLogo?(event: MouseEvent): void; children?: ReactNode }) {
  const { title, onLogo, children } = props;
  if (embedded) {
    return (
      title && (
        <nav className={children ? "ph-embedded-tools" : undefined} aria-label={title}>
          <h1 className="ph-hidden">{title}</h1>
          <div className="ph-header-tools">{children}</div>
        </nav>
      )
    );
  }
  return (
    <header className="ph-header">
      <a
        className="ph-brand"
        href={address("")}
        aria-label={t("{site} lobby", { site: site.name })}
        onClick={onLogo}
      >
        {site.logo ? <img src={site.logo} alt="" /> : <Logo />}
        <span className={title ? "ph-roomy-only" : undefined}>{site.name}</span>
      </a>
      {title && (
        <h1>
          <span>{title}</span>
        </h1>
      )}
      <div className="ph-header-tools">{children ?? <LanguageSwitch />}</div>
    </header>
  );
}

interface BannerProps {
  lost: boolean;
  /** A command is waiting for its answer. */
  sending?: boolean;
  problem?: Problem | null;
  onRetry?(): void;
}

export function ConnectionBanner(props: BannerProps) {
  return (
    <div className="ph-banner-slot" role="status">
      {props.sending && !props.lost && (
        <div className="ph-banner ph-warn">
          <span>
            <strong>{t("Sending…")}</strong> {t("The connection is slow.")}
          </span>
        </div>
      )}
      {props.lost && (
        <div className="ph-banner ph-warn">
          <span>
            <strong>{t("Connection lost.")}</strong> {props.problem?.message}{" "}
            {props.sending ? t("Sending as soon as it is back…") : t("Reconnecting…")}
          </span>
          {props.onRetry && (
            <Button small onClick={props.onRetry}>
              {t("Try now")}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

const FAREWELLS: Record<string, string> = {
  kicked: t("You cannot stay here"),
  left: t("See you next time"),
  banned: t("You cannot play here"),
  room_deleted: t("This room is gone"),
  room_full: t("This room is full"),
  server_full: t("The hall is full"),
  too_many_connections: t("One moment, please"),
  too_many_rooms: t("One moment, please"),
  replaced: t("You are waiting in another tab"),
  too_many_tabs: t("You are playing in other tabs"),
  guests_off: t("Sign in to play"),
  expired_token: t("Your sign-in has expired"),
  unknown_game: t("There is no such game"),
  bad_room_name: t("There is no such room"),
};

/** The way to the host's sign-in, which leads back to this page. */
export function SignInLink({ template }: { template: string }) {
  const page = encodeURIComponent(location.pathname.slice(new URL(visit.base).pathname.length)).replaceAll(
    "%2F",
    "/",
  );
  return (
    <a className="ph-button ph-primary" href={template.replaceAll("{page}", () => page)}>
      {t("Sign in")}
    </a>
  );
}

/** Why the server will not have us, and the ways on. */
export function Farewell({ problem }: { problem: Problem | null }) {
  const { go } = usePage();
  const [signIn, setSignIn] = useState("");
  const signedOut = problem?.code === "guests_off" || problem?.code === "expired_token";
  useEffect(() => {
    if (!signedOut) return;
    fetchLobby(visit.base).then(
      (lobby) => setSignIn(lobby.sign_in),
      () => {}, // The other buttons remain.
    );
  }, [signedOut]);
  return (
    <Notice title={FAREWELLS[problem?.code ?? ""] ?? t("That did not work")} text={problem?.message}>
      {signIn && <SignInLink template={signIn} />}
      <Button kind={signIn ? undefined : "primary"} onClick={() => go("")}>
        {t("Back to the lobby")}
      </Button>
      <Button onClick={reload}>{problem?.code === "left" ? t("Join again") : t("Try again")}</Button>
    </Notice>
  );
}

export function DeadEnd({ title, text }: { title: string; text: string }) {
  return (
    <>
      <Header />
      <main>
        <h1 className="ph-hidden">{t("Not found")}</h1>
        <Notice title={title} text={text}>
          <a className="ph-button ph-primary" href={address("")}>
            {t("See all games")}
          </a>
        </Notice>
      </main>
    </>
  );
}
