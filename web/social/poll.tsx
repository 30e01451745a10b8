import { Button, Countdown, classes, isolate, Panel, t, useMembers, useYou } from "playhall";
import { useState } from "react";
import { translate } from "../client/language";
import { isolateNames } from "./lines";
import { type Poll as OpenPoll, useMuted, useSelect, useSend } from "./state";

/** The open poll. It draws nothing while there is none. */
export function Poll({ className }: { className?: string }) {
  const poll = useSelect((state) => state.polling?.poll);
  return poll ? <Ballot key={poll.number} poll={poll} className={className} /> : null;
}

function Ballot({ poll, className }: { poll: OpenPoll; className?: string }) {
  const { people } = useMembers();
  const you = useYou();
  const muted = useMuted();
  const send = useSend();
  const [sending, setSending] = useState(false);
  const { yes, no, voters } = poll;
  const mine = yes.includes(you) ? "yes" : no.includes(you) && "no";
  const barred = muted ? t("You are muted.") : !voters.includes(you) && t("It opened before you could vote.");
  const voted = mine === "yes" ? t("You voted yes.") : t("You voted no.");
  const standing = mine ? voted : sending ? t("Sending your vote…") : barred || "";
  const question = poll.deed
    ? t("{deed}?", { deed: translate(poll.question.slice(0, -1), poll.deed) })
    : poll.question;
  const proposer = people[poll.proposer]?.name;

  async function vote(choice: "yes" | "no") {
    setSending(true);
    await send("PlayhallVote", { poll: poll.number, yes: choice === "yes" });
    setSending(false);
  }

  const button = (choice: "yes" | "no", label: string, count: number) => (
    <Button
      className={`ph-poll-${choice}`}
      icon={choice === "yes" ? "check" : "close"}
      disabled={sending || Boolean(mine || barred)}
      onClick={() => vote(choice)}
    >
      {label} <b>{count}</b>
    </Button>
  );
  return (
    <Panel
      title={proposer ? t("Poll by {name}", { name: isolate(proposer) }) : t("Poll")}
      actions={<Countdown deadline={poll.deadline} urgentBelow={11} />}
      className={classes("ph-poll", className)}
    >
      <p className="ph-poll-question">{isolateNames(question, Object.values(people))}</p>
      <div className="ph-poll-tally" aria-hidden="true">
        <i className="ph-poll-yes" style={{ flexGrow: yes.length }} />
        <i style={{ flexGrow: voters.length - yes.length - no.length }} />
        <i className="ph-poll-no" style={{ flexGrow: no.length }} />
      </div>
      <div className="ph-poll-buttons">
        {button("yes", t("Yes"), yes.length)}
        {button("no", t("No"), no.length)}
      </div>
      <p className="ph-muted" role="status">
        {`${t("{cast} of {voters} voted.", { cast: yes.length + no.length, voters: voters.length })} ${standing}`}
      </p>
    </Panel>
  );
}
