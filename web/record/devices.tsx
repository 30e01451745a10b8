/** Carrying on from another device: the link that one shows, and the page that the other opens. */
import { Button, Dialog, Notice, Panel, type RequestFailed, request, t, tn, usePage } from "playhall";
import { useEffect, useRef, useState } from "react";
import { askAsVisitor } from "../shell/games";
import { address, go, visit } from "../shell/site";

interface DeviceLink {
  link: string;
  qr: string;
  seconds: number;
}

export function OtherDevice() {
  const [made, setMade] = useState<DeviceLink | null>(null);
  const { toast } = usePage();
  const make = () =>
    askAsVisitor<DeviceLink>("v1/me/devices", visit.identity.profile).then(setMade, (error) =>
      toast(error.message),
    );
  useEffect(() => {
    if (!made) return;
    const timer = setTimeout(() => setMade(null), made.seconds * 1000);
    return () => clearTimeout(timer);
  }, [made]);
  return (
    <Panel title={t("Carry on from another device")} className="ph-errand">
      <p className="ph-muted">{t("Take your games and ratings to another phone or computer.")}</p>
      <Button once icon="link" onClick={make}>
        {t("Get a link")}
      </Button>
      {made && (
        <Dialog title={t("Open this on the other device")} onClose={() => setMade(null)}>
          <div className="ph-stack">
            <img className="ph-device-code" src={made.qr} alt={t("QR code of the link below")} />
            <LinkToCopy {...made} />
            <p className="ph-form-error ph-warn">
              {t("Keep it to yourself. Whoever opens it can play as you.")}
            </p>
          </div>
        </Dialog>
      )}
    </Panel>
  );
}

function LinkToCopy({ link, seconds }: DeviceLink) {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      setCopied(true);
    } catch {
      // Plain HTTP, as on a home network, has no clipboard but this older one.
      field.current?.select();
      setCopied(document.execCommand("copy"));
    }
  }
  return (
    <>
      <label className="ph-field">
        <span>
          {tn("It works once, within {count} minute", "It works once, within {count} minutes", {
            count: seconds / 60,
          })}
        </span>
        <input ref={field} readOnly value={link} onFocus={(event) => event.target.select()} />
      </label>
      <Button icon="link" aria-live="polite" onClick={copy}>
        {copied ? t("Link copied") : t("Copy the link")}
      </Button>
    </>
  );
}

/** It asks first, since somebody else's link must not replace a visitor's own guest. */
export function CarryOnPage() {
  const [problem, setProblem] = useState<RequestFailed>();
  async function carryOn() {
    const code = new URLSearchParams(location.hash.slice(1)).get("code") ?? "";
    const { identity, base } = visit;
    try {
      const guest = await request<{ token: string; name?: string; color?: string }>(base, "v1/carry-on", {
        code,
      });
      identity.token = guest.token;
      identity.profile = guest;
      go("", { replace: true });
    } catch (error) {
      setProblem(error as RequestFailed);
    }
  }
  const lobby = (
    <a className="ph-button" href={address("")}>
      {t("Back to the lobby")}
    </a>
  );
  if (problem?.code === "bad_code") {
    return (
      <Notice title={t("This link no longer works")} text={problem.message}>
        {lobby}
      </Notice>
    );
  }
  return (
    <div className="ph-notice">
      <h2>{t("Carry on here?")}</h2>
      <p>
        {t("This device will play as you do on the one that made the link, with the same games and ratings.")}
      </p>
      {visit.identity.token && (
        <div className="ph-form-error ph-warn">
          {t("This device has played before. You will lose the games and ratings that belong to it alone.")}
        </div>
      )}
      {problem && (
        <div className="ph-form-error ph-bad" role="alert">
          {problem.message}
        </div>
      )}
      <div className="ph-row">
        <Button kind="primary" once onClick={carryOn}>
          {t("Carry on here")}
        </Button>
        {lobby}
      </div>
    </div>
  );
}
