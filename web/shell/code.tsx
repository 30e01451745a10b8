/** A party room's short code: showing it, and typing it. */
import {
  Avatar,
  Button,
  Icon,
  RequestFailed,
  request,
  t,
  useMembers,
  usePage,
  useSession,
  useYou,
} from "playhall";
import { type FormEvent, useEffect, useId, useState } from "react";
import { ProfileDialog } from "./profile";
import { address, visit } from "./site";
import "./code.css";

/** Asking keeps the code from expiring. */
const RENEW_MS = 20_000;
const RETRY_MS = 3000;

export interface RoomCode {
  code: string;
  /** Where phones find the lobby. Null if it can be reached from this machine alone. */
  lobby?: string | null;
  qr?: string;
}

export function useRoomCode(withQr: boolean): RoomCode | null {
  const { game, room } = useSession();
  const [code, setCode] = useState<RoomCode | null>(null);
  useEffect(() => {
    const query = withQr ? `?${new URLSearchParams({ base: visit.base })}` : "";
    let timer: ReturnType<typeof setTimeout>;
    let wanted = true;
    async function renew() {
      const path = `v1/rooms/${game}/${room}/code${query}`;
      const answer = await request<RoomCode>(visit.base, path, {}, visit.identity.token).catch(() => null);
      if (!wanted) return;
      if (answer) setCode(answer);
      timer = setTimeout(renew, answer ? RENEW_MS : RETRY_MS);
    }
    void renew();
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [game, room, withQr]);
  return code;
}

/** In two halves, which are easier to carry from one screen to another. */
export function Letters({ code }: { code?: string }) {
  return (
    <strong className="ph-code" translate="no" data-testid={code && "code"}>
      {code ? `${code.slice(0, 3)} ${code.slice(3)}` : "··· ···"}
    </strong>
  );
}

/** For the waiting room. Someone who came by the QR code has not been asked for a name. */
export function CodeAndDisplay() {
  const { game, room } = useSession();
  const me = useMembers().people[useYou()];
  const [renaming, setRenaming] = useState(false);
  return (
    <div className="ph-code-row">
      {me && !me.account && !visit.identity.profile.name && (
        <Button className="ph-code-name" onClick={() => setRenaming(true)}>
          <Avatar person={me} />
          {t("Name and colour")}
        </Button>
      )}
      {renaming && me && <ProfileDialog me={me} onClose={() => setRenaming(false)} />}
      <p>
        <span className="ph-muted">{t("Room code")}</span> <Letters code={useRoomCode(false)?.code} />
      </p>
      <a
        className="ph-button ph-quiet ph-small"
        href={address(`play/${game}/${room}?display`)}
        target="_blank"
        rel="noreferrer"
      >
        <Icon name="eye" />
        {t("Open a display")}
      </a>
    </div>
  );
}

/** For the lobby. */
export function JoinByCode() {
  const { go } = usePage();
  const id = useId();
  const [problem, setProblem] = useState("");
  const [looking, setLooking] = useState(false);

  async function look(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (looking) return;
    const code = String(new FormData(event.currentTarget).get("code"));
    const display = (event.nativeEvent as SubmitEvent).submitter?.getAttribute("name") === "display";
    setLooking(true);
    setProblem("");
    try {
      const path = `v1/codes?${new URLSearchParams({ code })}`;
      const { game, room } = await request<{ game: string; room: string }>(visit.base, path);
      go(`play/${game}/${room}${display ? "?display" : ""}`);
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      setProblem(error.message);
    } finally {
      setLooking(false);
    }
  }

  return (
    <form className="ph-code-form ph-panel" onSubmit={look}>
      <label htmlFor={id}>{t("Have a room code?")}</label>
      <input
        id={id}
        name="code"
        className="ph-code"
        required
        maxLength={40}
        autoCapitalize="characters"
        autoComplete="off"
        autoCorrect="off"
        spellCheck={false}
        enterKeyHint="go"
        aria-invalid={problem !== ""}
        onChange={() => setProblem("")}
      />
      <Button type="submit" kind="primary" aria-busy={looking}>
        {t("Join")}
      </Button>
      <Button type="submit" name="display" kind="quiet" icon="eye" small>
        {t("Use this screen as its display")}
      </Button>
      {problem && (
        <p className="ph-form-error ph-warn" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}
