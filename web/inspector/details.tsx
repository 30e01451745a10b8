/** What one step did, and every store after it. */
import { Badge, Panel, PlayerTag } from "playhall";
import { type ReactNode, useState } from "react";
import { unpack } from "../dev/packing";
import { type ActionRow, audience, clockOf, type Row, type Step } from "./api";
import { KindBadge } from "./timeline";
import { Tree } from "./tree";

const ARGS_LENGTH_MAX = 600;

export function StepPanel({ game, row }: { game: string; row: Row }) {
  return (
    <Panel
      title={`Step ${row.seq}: ${row.name}`}
      actions={<KindBadge row={row} />}
      className="ph-inspector-step"
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="ph-step-details" tabIndex={0}>
        <p className="ph-muted">
          From <bdi>{row.sender ?? "the server"}</bdi> at {clockOf(row.at)}
        </p>
        {row.args && <pre>{row.args}</pre>}
        {row.reason && <p className="ph-form-error ph-bad">{row.reason}</p>}
        {row.follows && (
          <p>
            This log continues{" "}
            <a href={`inspect/${game}/${encodeURIComponent(row.follows)}`}>an earlier one</a>.
          </p>
        )}
        {row.actions.map((action, order) => (
          <ActionDetails key={order} action={action} />
        ))}
        {row.kind === "command" && row.actions.length === 0 && <p>It yielded no stored action.</p>}
      </div>
    </Panel>
  );
}

function ActionDetails({ action }: { action: ActionRow }) {
  const args = JSON.stringify(action.args);
  const [told, readers] = [audience(action.told), audience(action.readers)];
  return (
    <div className="ph-step-action">
      <h3>{action.name}</h3>
      <p className="ph-muted">
        Heard by {told}
        {readers !== told && `; its fields go to ${readers}`}
      </p>
      {args !== "{}" && (
        <pre>{args.length > ARGS_LENGTH_MAX ? `${args.slice(0, ARGS_LENGTH_MAX)}…` : args}</pre>
      )}
      {action.changes?.map(({ place, was, now }) => (
        <p key={place + was + now} className="ph-step-change">
          {place} {was && <del className="ph-bad">{was}</del>} {now && <ins className="ph-good">{now}</ins>}
        </p>
      ))}
    </div>
  );
}

export function StoresPanel({ step }: { step: Step }) {
  const { people } = step.server.members;
  const labels = Object.fromEntries(Object.entries(people).map(([id, person]) => [id, person.name]));
  const changed = step.row.actions.flatMap((action) => action.changes?.map(({ path }) => path) ?? []);
  const clients = Object.entries(people).flatMap(([id, person]) => {
    const tabs = step.tabs.filter((tab) => tab.you === id);
    return (tabs.length > 0 ? tabs : [undefined]).map((tab, order) => ({ id, person, tab, order }));
  });
  return (
    <Panel title="Stores">
      <Store name="Server" title="Server" open>
        <Tree value={step.server} changed={changed} labels={labels} badges={step.kinds} />
      </Store>
      {clients.map(({ id, person, tab, order }) => {
        const slices = tab ? unpack(tab.slices) : {};
        const name = order > 0 ? `${person.name}, tab ${order + 1}` : person.name;
        const title = (
          <>
            <PlayerTag person={{ ...person, name }} /> {!person.online && <Badge>offline</Badge>}
          </>
        );
        return (
          <Store key={`${id} ${order}`} name={name} title={title}>
            <Tree
              value={tab?.state ?? { ...step.view, ...step.own[id] }}
              labels={labels}
              badges={step.kinds}
            />
            <Tree
              value={slices}
              labels={labels}
              badges={Object.fromEntries(Object.keys(slices).map((slice) => [slice, "client"]))}
            />
          </Store>
        );
      })}
    </Panel>
  );
}

function Store(props: { name: string; title: ReactNode; open?: boolean; children: ReactNode }) {
  const [open, setOpen] = useState(props.open ?? false);
  return (
    <details
      className="ph-store"
      aria-label={props.name}
      open={open}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>{props.title}</summary>
      {open && props.children}
    </details>
  );
}
