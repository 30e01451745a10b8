import { Avatar, Button, Dialog, type Person, type Profile, t, useSend } from "playhall";
import { type FormEvent, useId, useState } from "react";
import { LanguageSwitch } from "./language";
import { visit } from "./site";

const NAME_LENGTH_MAX = 24;
const COLORS = {
  [t("Red")]: "#e0503a",
  [t("Orange")]: "#f08a2c",
  [t("Yellow")]: "#f2c23b",
  [t("Green")]: "#4fae5a",
  [t("Teal")]: "#1fa79e",
  [t("Blue")]: "#3f7fe0",
  [t("Violet")]: "#8f62d9",
  [t("Pink")]: "#ec6fa9",
};

/** As much as the server takes, which counts code points, and never half an emoji or a letter without its accent. */
function shortened(text: string): string {
  // Firefox has had `Segmenter` only since 2024.
  const parts = Intl.Segmenter
    ? Array.from(new Intl.Segmenter().segment(text), (part) => part.segment)
    : text;
  let kept = "";
  for (const part of parts) {
    if ([...kept, ...part].length > NAME_LENGTH_MAX) break;
    kept += part;
  }
  return kept;
}

/** One line of visible characters, as the server wants a name. */
export function tidyName(typed = ""): string | undefined {
  const name = typed.replace(/\s+/g, " ").replace(/[\p{Cc}\p{Bidi_Control}\p{Cs}]/gu, "");
  return shortened(name.trim()) || undefined;
}

export function ProfileFields(props: {
  profile: Profile;
  nameIsFixed?: boolean;
  onChange(next: Profile): void;
}) {
  const { profile, onChange } = props;
  const group = useId();
  return (
    <div className="ph-profile">
      <Avatar size={56} person={profile.color ? { name: "", color: profile.color } : undefined} />
      <label className="ph-field">
        <span>{t("Your name")}</span>
        <input
          value={profile.name ?? ""}
          placeholder={t("Optional")}
          autoComplete="nickname"
          disabled={props.nameIsFixed}
          onChange={(event) => onChange({ ...profile, name: shortened(event.target.value) })}
        />
      </label>
      <fieldset className="ph-swatches">
        <legend className="ph-hidden">{t("Your colour")}</legend>
        {Object.entries(COLORS).map(([label, color]) => (
          <input
            key={color}
            type="radio"
            name={group}
            aria-label={label}
            style={{ backgroundColor: color }}
            checked={profile.color === color}
            onChange={() => onChange({ ...profile, color })}
          />
        ))}
      </fieldset>
    </div>
  );
}

/** Changes the name and colour in this room, and keeps them for the next. */
export function ProfileDialog({ me, onClose }: { me: Person; onClose(): void }) {
  const send = useSend();
  const [profile, setProfile] = useState<Profile>({ name: me.name, color: me.color });
  const [refusal, setRefusal] = useState("");
  const [saving, setSaving] = useState(false);

  async function save(event: FormEvent) {
    event.preventDefault();
    const name = tidyName(profile.name);
    const changes = {
      ...(name && name !== me.name && { name }),
      ...(profile.color !== me.color && { color: profile.color }),
    };
    if (Object.keys(changes).length === 0) return onClose();
    setSaving(true);
    const answer = await send("Rename", changes, { quiet: true });
    setSaving(false);
    if (!answer.ok) return setRefusal(answer.message);
    visit.identity.profile = { ...visit.identity.profile, ...changes };
    onClose();
  }

  return (
    <Dialog title={t("Name and colour")} onClose={onClose}>
      <form className="ph-stack" onSubmit={save}>
        <ProfileFields profile={profile} nameIsFixed={me.account} onChange={setProfile} />
        <LanguageSwitch />
        {refusal && (
          <p className="ph-form-error ph-bad" role="alert">
            {refusal}
          </p>
        )}
        <Button kind="primary" type="submit" disabled={saving}>
          {saving ? t("Saving…") : t("Save")}
        </Button>
      </form>
    </Dialog>
  );
}
