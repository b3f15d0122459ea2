import { useState } from "preact/hooks";
import { Failure } from "../api/client";
import type { Question } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Loaded } from "../ui/states";
import { type Details, delayOf } from "./Waterfall";
import { Why } from "./Why";

export function Members({ question, outdated }: Details) {
  const query = useCall("list-ids", { ...question, page_size: 6 }, delayOf(outdated));
  return (
    <section class="card members stack">
      <h2>Some of these users</h2>
      {query.error instanceof Failure && query.error.reason === "DENIED" ? (
        <p class="muted">Your token shows counts, but not single users.</p>
      ) : (
        <Loaded query={{ ...query, loading: query.loading || outdated }}>
          {({ ids }) =>
            ids.length ? (
              <div>
                {ids.map((id) => (
                  <Member key={id} id={id} question={question} />
                ))}
              </div>
            ) : (
              <p class="muted">Nobody matches all of this. Try loosening a condition.</p>
            )
          }
        </Loaded>
      )}
    </section>
  );
}

function Member({ id, question }: { id: string; question: Question }) {
  const { link } = usePlace();
  const [open, setOpen] = useState(false);
  return (
    <div class="member">
      <a href={link("user", { id })}>{id}</a>
      <button type="button" class="quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
        Why?
      </button>
      {open && <Why id={id} question={question} />}
    </div>
  );
}
