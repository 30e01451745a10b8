/** The switch between the languages that the site has. */
import { Icon, language, t } from "playhall";
import { go, reload, site } from "./site";
import "./language.css";

const COOKIE = "playhall_language";
const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** Each in its own language, for those who cannot read this page. */
function nameOf(tag: string): string {
  const name = new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;
  return name.charAt(0).toLocaleUpperCase(tag) + name.slice(1);
}

function choose(tag: string): void {
  const path = new URL(document.baseURI).pathname;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS, which a home network lacks.
  document.cookie = `${COOKIE}=${tag}; path=${path}; max-age=${YEAR_SECONDS}; samesite=lax`;
  const url = new URL(location.href);
  // In another site's frame no cookie is kept, and the address carries the choice from page to page.
  const remembered = document.cookie.includes(`${COOKIE}=${tag}`) && !url.searchParams.has("lang");
  url.searchParams.set("lang", tag);
  if (remembered) reload();
  else go(url.href, { replace: true });
}

export function LanguageSwitch() {
  if (site.languages.length < 2) return null;
  return (
    <label className="ph-language">
      <Icon name="globe" />
      <select aria-label={t("Language")} value={language} onChange={(event) => choose(event.target.value)}>
        {[...new Set([...site.languages, language])].map((tag) => (
          <option key={tag} value={tag} lang={tag}>
            {nameOf(tag)}
          </option>
        ))}
      </select>
    </label>
  );
}
