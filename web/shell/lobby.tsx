import {
  Avatar,
  Badge,
  Button,
  fetchLobby,
  type GameListing,
  Icon,
  isolate,
  type Lobby,
  type Profile,
  type RoomListing,
  Spinner,
  t,
  tn,
} from "playhall";
import { type ComponentType, lazy, Suspense, useEffect, useState } from "react";
import { queuePage } from "../client/queue";
import { GameFelt } from "./art";
import { ConnectionBanner, Header, SignInLink } from "./frame";
import { Hero } from "./hero";
import { ProfileFields, tidyName } from "./profile";
import { address, type PageData, visit } from "./site";
import { BotButtons, useStart } from "./start";

const JoinByCode = lazy(async () => ({ default: (await import("./code")).JoinByCode }));

const REFRESH_MS = 4000;
/** Stands in for a token while the site around these pages has someone signed in, and is left over after. */
const SIGNED_IN = "signed-in";
const FACES_MAX = 5;
/** The games below wait so long for it, so that no button moves from under a finger. */
const YOUR_GAMES_WAIT_MS = 1000;

function useLobby(): { lobby: Lobby | null; lost: boolean } {
  const [lobby, setLobby] = useState<Lobby | null>(null);
  const [lost, setLost] = useState(false);
  useEffect(() => {
    async function refresh() {
      const latest = await fetchLobby(visit.base).catch(() => null);
      setLost(!latest);
      if (latest) setLobby(latest);
    }
    const refreshIfSeen = () => document.hidden || refresh();
    const timer = setInterval(refreshIfSeen, REFRESH_MS);
    document.addEventListener("visibilitychange", refreshIfSeen);
    refresh();
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", refreshIfSeen);
    };
  }, []);
  return { lobby, lost };
}

type YourGames = ComponentType<{ titles: GameListing[] }>;

/** Its code is fetched only for someone who has been here before. The lobby works without it. */
function useYourGames(known: boolean): { YourGames?: YourGames; awaited: boolean } {
  const [found, setFound] = useState<{ YourGames?: YourGames }>();
  useEffect(() => {
    if (!known) return;
    const doWithout = () => setFound((earlier) => earlier ?? {});
    import("./games")
      .then(({ loadYourGames }) => loadYourGames())
      .then((YourGames) => setFound({ YourGames }), doWithout);
    setTimeout(doWithout, YOUR_GAMES_WAIT_MS);
  }, [known]);
  return { ...found, awaited: known && !found };
}

export function LobbyPage({ icons, game: only, account }: Extract<PageData, { kind: "lobby" }>) {
  const { lobby, lost } = useLobby();
  const [known] = useState(Boolean(account) || (visit.identity.token ?? SIGNED_IN) !== SIGNED_IN);
  const { YourGames, awaited } = useYourGames(known);
  const [profile, setProfile] = useState(visit.identity.profile);
  function choose(next: Profile) {
    setProfile(next);
    visit.identity.profile = { ...next, name: tidyName(next.name) };
  }
  return (
    <>
      <Header />
      <main className="ph-lobby">
        <ConnectionBanner lost={lost} />
        <Hero game={only}>
          <ProfileFields
            profile={account ? { ...profile, name: account } : profile}
            nameIsFixed={Boolean(account)}
            onChange={(next) => choose(account ? { ...profile, color: next.color } : next)}
          />
          {only &&
            lobby?.games
              .filter((game) => game.name === only.name)
              .map((game) => (
                <article key={game.name} aria-label={t(game.title)}>
                  <WaysToPlay game={game} />
                  <LeaderboardLink game={game} />
                </article>
              ))}
        </Hero>
        <Suspense>{lobby?.games.some((game) => game.party) && <JoinByCode />}</Suspense>
        {lobby?.guests === false && !account && (visit.identity.token ?? SIGNED_IN) === SIGNED_IN && (
          <div className="ph-form-error ph-warn ph-row">
            <p>
              {lobby.sign_in
                ? t("To play here, sign in.")
                : t("To play here, sign in on the site that sent you.")}
            </p>
            {lobby.sign_in && <SignInLink template={lobby.sign_in} />}
          </div>
        )}
        {lobby && !awaited ? (
          <>
            {YourGames && <YourGames titles={lobby.games} />}
            {!only && (
              <div className="ph-games">
                {lobby.games.map((game) => (
                  <GameTile key={game.name} game={game} icon={icons[game.name]} />
                ))}
              </div>
            )}
            <PublicRooms games={lobby.games} />
          </>
        ) : (
          <Spinner label={t("Setting the tables")} />
        )}
      </main>
    </>
  );
}

function seatsInWords([least, most]: GameListing["seats"]): string {
  if (least === most) return tn("{count} player", "{count} players", { count: most });
  return tn("{least}–{count} player", "{least}–{count} players", { least, count: most });
}

function GameTile({ game, icon }: { game: GameListing; icon?: string | null }) {
  return (
    <article className="ph-game-tile ph-panel" aria-label={t(game.title)}>
      <GameFelt name={game.name} icon={icon} />
      <div className="ph-game-words">
        <h2>{t(game.title)}</h2>
        <Badge>{seatsInWords(game.seats)}</Badge> <LeaderboardLink game={game} />
        <p className="ph-muted">{t(game.summary)}</p>
      </div>
      <WaysToPlay game={game} />
    </article>
  );
}

function LeaderboardLink({ game }: { game: GameListing }) {
  if (game.leaderboards.length === 0) return null;
  return (
    <a className="ph-board-link" href={address(`leaderboard/${game.name}`)}>
      <Icon name="crown" />
      {t("Leaderboard")}
    </a>
  );
}

function WaysToPlay({ game }: { game: GameListing }) {
  const { start, starting } = useStart(game.name);
  const withAnyone = game.queue ? `play/${game.name}` : game.table && `play/${game.name}/public`;
  return (
    <>
      <div className="ph-game-ways">
        {withAnyone && (
          <a className="ph-button ph-primary" href={address(withAnyone)}>
            <Icon name="play" />
            {t("Play now")}
          </a>
        )}
        <Button kind={withAnyone ? "plain" : "primary"} disabled={starting} onClick={() => start()}>
          {game.seats[1] > 1 ? t("With friends") : t("Play")}
        </Button>
      </div>
      <div className="ph-game-extras">
        {game.party && (
          <Button small icon="eye" disabled={starting} onClick={() => start({ display: true })}>
            {t("Use this screen as a display")}
          </Button>
        )}
        <BotButtons small levels={game.bots} disabled={starting} onPick={(bot) => start({ bot })} />
        {game.presets.map((preset) =>
          game.queues.includes(preset) ? (
            <a key={preset} className="ph-button ph-small" href={address(queuePage(game.name, preset))}>
              <Icon name="play" />
              {t(preset)}
            </a>
          ) : (
            <Button key={preset} small disabled={starting} onClick={() => start({ preset })}>
              {t(preset)}
            </Button>
          ),
        )}
      </div>
    </>
  );
}

function PublicRooms({ games }: { games: GameListing[] }) {
  const rooms = games.flatMap((game) => game.rooms.map((room) => ({ game, room })));
  return (
    <section className="ph-public-rooms" aria-labelledby="public-rooms">
      <h2 id="public-rooms">{t("Public rooms")}</h2>
      {rooms.length === 0 && (
        <p className="ph-muted">{t("All quiet. Open a room, and anyone who comes by can join you.")}</p>
      )}
      {rooms.length > 0 && (
        <ul>
          {rooms.map(({ game, room }) => (
            <RoomRow key={`${game.name}/${room.name}`} game={game} room={room} />
          ))}
        </ul>
      )}
      <div className="ph-row">
        {games.map((game) => (
          <OpenRoom key={game.name} game={game} />
        ))}
      </div>
    </section>
  );
}

function OpenRoom({ game }: { game: GameListing }) {
  const { start, starting } = useStart(game.name);
  return (
    <Button small icon="plus" disabled={starting} onClick={() => start({ listed: true })}>
      {t("New {game} room", { game: t(game.title) })}
    </Button>
  );
}

function RoomRow({ game, room }: { game: GameListing; room: RoomListing }) {
  const names = room.players.map((player) => isolate(player.name));
  const [first, count] = [names.slice(0, FACES_MAX).join(", "), names.length - FACES_MAX];
  const who =
    count > 0 ? tn("{names} and {count} more", "{names} and {count} more", { names: first, count }) : first;
  return (
    <li>
      <a className="ph-room-row ph-panel" href={address(`play/${game.name}/${room.name}`)}>
        <span className="ph-faces">
          {room.players.slice(0, FACES_MAX).map((player) => (
            <Avatar key={player.name} person={player} />
          ))}
        </span>
        <span className="ph-room-words">
          <strong>{t(game.title)}</strong>
          <span className="ph-muted">
            {who || (room.open ? t("Be the next to sit down") : t("The players are away"))}
            {room.watchers > 0 &&
              ` · ${tn("{count} watching", "{count} watching", { count: room.watchers })}`}
          </span>
        </span>
        {room.open ? <Badge tone="good">{t("Join")}</Badge> : <Badge>{t("Watch")}</Badge>}
      </a>
    </li>
  );
}
