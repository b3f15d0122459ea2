import { useState } from "preact/hooks";
import { call } from "../api/client";
import type { FoundName } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Dialog } from "../ui/Dialog";
import { Remove } from "../ui/fields";
import { AsOf, Heading } from "../ui/Heading";
import { Empty, Problem } from "../ui/states";
import { Table } from "../ui/Table";
import { having, number } from "../words";
import { Listing } from "./Listing";

export function SavedPage() {
  const fresh = usePlace().link("segment", { q: "" });
  return (
    <>
      <Heading title="Saved segments" about="Each is counted anew whenever it is used.">
        <AsOf />
        <a class="button" href={fresh}>
          New segment
        </a>
      </Heading>
      <Listing
        kinds={["KIND_SAVED_SEGMENT"]}
        pageSize={20}
        withUses
        empty={
          <Empty title="No saved segments yet">
            <a href={fresh}>Build a segment</a> and save it, to find it here and use it in others.
          </Empty>
        }
      >
        {(names, reload) => <Segments names={names} reload={reload} />}
      </Listing>
    </>
  );
}

function Segments({ names, reload }: { names: FoundName[]; reload: () => void }) {
  const { link, question } = usePlace();
  const [doomed, setDoomed] = useState<string>();
  const counts = useCall("batch-count", { expressions: names.map(({ info }) => having(info)), as_of: question.as_of });
  const size = (i: number) => {
    if (counts.loading) return "…";
    const { count, error, warnings } = counts.data?.results[i] ?? {};
    const remark = error?.message ?? warnings?.[0];
    return (
      <>
        {count ? number(count) : "–"} {remark && <small class="remark">{remark}</small>}
      </>
    );
  };
  return (
    <>
      <Problem error={counts.error} retry={counts.reload} />
      <Table
        head={["Name", "Users", "Conditions", "Used by", ""]}
        figures={(column) => column === 1 || column === 4}
        rows={names.map(({ info, segments, feeds }, i) => [
          <a key="name" href={link("segment", { q: info.expression || having(info), name: info.name })}>
            {info.name}
          </a>,
          size(i),
          <code key="text">{info.expression}</code>,
          [...segments, ...feeds.map((feed) => `the feed ${feed}`)].join(", ") || "–",
          <Remove key="delete" label={`Delete ${info.name}`} onClick={() => setDoomed(info.name)} />,
        ])}
      />
      {doomed && (
        <Dialog
          title={`Delete “${doomed}”?`}
          verb="Delete"
          action={() => drop(doomed).then(reload)}
          onClose={() => setDoomed(undefined)}
        >
          <p class="muted">Its conditions are lost. The users and their data stay.</p>
        </Dialog>
      )}
    </>
  );
}

/** Drop prefers a tag that is spelled "@name", so there must be none. */
async function drop(segment: string) {
  const name = `@${segment}`;
  const { matches } = await call("find-names", { names: [name] });
  if (matches !== "0") throw new Error(`Something else is called "${name}", and would be deleted in its place.`);
  await call("write", { changes: [{ drop: { name } }] });
}
