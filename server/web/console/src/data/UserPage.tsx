import { useEffect, useState } from "preact/hooks";
import type { Kind, Profile } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Why } from "../segment/Why";
import { Form, Input } from "../ui/fields";
import { AsOf, Heading } from "../ui/Heading";
import { Empty, Loaded, Warnings } from "../ui/states";
import { Table } from "../ui/Table";
import { having, number } from "../words";

const chipsShown = 200;

export function UserPage() {
  const { get, set, question } = usePlace();
  const id = get("id");
  const [typed, setTyped] = useState(id);
  useEffect(() => setTyped(id), [id]);
  const query = useCall("get-user", id ? { id, as_of: question.as_of } : undefined);
  return (
    <>
      <Heading title="Look up a user" about="Everything that is known about one person.">
        <AsOf />
      </Heading>
      <Form class="row" onSubmit={() => set({ id: typed.trim() })}>
        <Input label="User ID" type="search" placeholder="User ID" value={typed} onChange={setTyped} />
        <button type="submit" class="primary">
          Look up
        </button>
      </Form>
      {!id && (
        <section class="card">
          <Empty title="Enter a user's ID">
            It is the one from your files, such as a customer number or an e-mail address.
          </Empty>
        </section>
      )}
      <Loaded query={query}>{(profile) => <Known id={id} {...profile} />}</Loaded>
    </>
  );
}

function Known({ id, attributes, tags, segments, events, warnings }: Profile & { id: string }) {
  const { get, question } = usePlace();
  const none = <p class="muted">None</p>;
  return (
    <>
      <Warnings texts={warnings} />
      <div class="halves">
        <section class="card stack">
          <h2>Attributes</h2>
          {attributes.length ? (
            <Table head={["Name", "Value"]} rows={attributes.map((a) => [a.name, a.value])} />
          ) : (
            none
          )}
        </section>
        <section class="card stack">
          <h2>Tags</h2>
          {tags.length ? <Chips names={tags} kind="KIND_TAG" /> : none}
          <h2>Saved segments</h2>
          {segments.length ? <Chips names={segments} kind="KIND_SAVED_SEGMENT" /> : none}
          {get("q").trim() && (
            <>
              <h2>In the segment that you are building?</h2>
              <Why id={id} question={question} />
            </>
          )}
        </section>
      </div>
      <section class="card stack">
        <h2>Events</h2>
        {events.length ? (
          <Table
            head={["Event", "First", "Last", "Times", "Days", "Amount"]}
            figures={(column) => column > 2}
            rows={events.map((e) => [e.name, e.first_day, e.last_day, number(e.times), number(e.days), e.amount])}
          />
        ) : (
          none
        )}
      </section>
    </>
  );
}

function Chips({ names, kind }: { names: string[]; kind: Kind }) {
  const { link } = usePlace();
  return (
    <div class="row">
      {names.slice(0, chipsShown).map((name) => (
        <a key={name} class="chip" href={link("segment", { q: having({ name, kind }) })}>
          {name}
        </a>
      ))}
      {names.length > chipsShown && <small>and {number(names.length - chipsShown)} more</small>}
    </div>
  );
}
