/** The top of the front page: the one game that is served, or else the site. */
import { t } from "playhall";
import type { ReactNode } from "react";
import { GameFelt, HallArt } from "./art";
import { type GameCard, site } from "./site";

const TAGLINE = t("Play with friends or whoever is here. Nothing to install: a link is all it takes.");

export function Hero({ game, children }: { game?: GameCard; children: ReactNode }) {
  const picture = game ? (
    <GameFelt className="ph-hero-picture" name={game.name} icon={game.icon} />
  ) : (
    site.logo && <img className="ph-hero-picture" src={site.logo} alt="" />
  );
  const title = game ? t(game.title) : site.name === "Playhall" ? null : site.name;
  return (
    <div className={picture ? "ph-hero ph-hero-own" : "ph-hero"}>
      <div className="ph-hero-words">
        <h1 className={title ? "ph-hero-title" : undefined}>
          {title ?? t("Pull up {chair}", { chair: <em key="chair">{t("a chair.")}</em> })}
        </h1>
        {game?.summary && <p>{t(game.summary)}</p>}
        {(site.tagline || !game?.summary) && <p>{site.tagline ? t(site.tagline) : TAGLINE}</p>}
        {children}
      </div>
      {picture || <HallArt />}
    </div>
  );
}
