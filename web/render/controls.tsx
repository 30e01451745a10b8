import { classes, Dialog, Button as Plain, type RoomClient, t, useRoom, useSession } from "playhall";
import { type ComponentType, type FormEvent, lazy, useState } from "react";
import { argsFrom, Field, fieldsOf } from "../shell/fields";
import { Draw, Pressable, usePress } from "./draw";
import { usePlay } from "./play";
import { type Args, labelOf, type Node } from "./tree";

/** `server/http/pages.py` names the game's `assets` folder in this script's address. */
const ASSETS = new URL(import.meta.url).searchParams.get("assets");

function addressOf(file: string): string {
  if (!ASSETS) throw new Error(`To use ${file}, name its folder: @game.render(assets="assets").`);
  return new URL(ASSETS + file.split("/").map(encodeURIComponent).join("/"), document.baseURI).href;
}

export function Button({ node }: { node: Node & { kind?: string; confirm?: string } }) {
  const press = usePress(node);
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <button
        {...press}
        {...(node.confirm && { onClick: () => setAsking(!press["aria-disabled"]) })}
        className={classes("ph-button ph-ui-button", node.kind && `ph-${node.kind}`)}
        aria-label={node.label}
      >
        <Draw content={node.content} />
      </button>
      {asking && node.confirm && (
        <Dialog title={node.confirm} onClose={close}>
          <div className="ph-row">
            <Plain onClick={close}>{t("Cancel")}</Plain>
            <Plain
              kind="primary"
              onClick={() => {
                close();
                press.onClick();
              }}
            >
              <Draw content={node.content} />
            </Plain>
          </div>
        </Dialog>
      )}
    </>
  );
}

export const Image = ({ node }: { node: Node & { file: string; width?: number } }) => (
  <Pressable node={node} className="ph-ui-image">
    <img src={addressOf(node.file)} alt={node.label} width={node.width} draggable={false} />
  </Pressable>
);

const modules = new Map<string, ComponentType<Args>>();

export function Component({ node }: { node: Node & { file: string; props: Args } }) {
  const address = addressOf(node.file);
  const Own = modules.get(address) ?? lazy<ComponentType<Args>>(() => import(address));
  modules.set(address, Own);
  return <Own {...node.props} />;
}

interface FormNode extends Node {
  command: string;
  submit: string;
  labels: Record<string, string>;
  given: Args;
}

export function Form({ node }: { node: FormNode }) {
  const { schema, live } = useSession() as RoomClient;
  useRoom(); // Newer rules bring a newer schema.
  const { allows, submit } = usePlay();
  const [sending, setSending] = useState(false);
  if (!live) return null;
  const command = schema.commands[node.command];
  if (!command) return null;
  const fields = fieldsOf(command, schema).filter(({ key }) => !Object.hasOwn(node.given, key));
  const enabled = allows(node.command) && !node.disabled;

  async function send(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    if (!enabled || sending) return;
    const form = event.currentTarget;
    const typed = argsFrom(form, fields);
    setSending(true);
    const { ok } = await submit(node.command, { ...typed, ...node.given });
    setSending(false);
    // Whoever has begun on their next guess keeps it.
    if (ok && JSON.stringify(argsFrom(form, fields)) === JSON.stringify(typed)) form.reset();
  }

  return (
    <form key={node.command} className="ph-ui-form" onSubmit={send}>
      {fields.map(({ key, field, required }) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: Field is the control
        <label key={key} className="ph-field">
          <span>{node.labels[key] ?? t(field.title ?? key.replaceAll("_", " "))}</span>
          <Field name={key} field={field} required={required && !field.nullable} />
        </label>
      ))}
      <button
        type="submit"
        className="ph-button ph-ui-button ph-primary"
        aria-disabled={!enabled}
        aria-busy={sending}
      >
        {labelOf(node.submit)}
      </button>
    </form>
  );
}
