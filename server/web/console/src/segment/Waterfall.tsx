import type { Long, Question } from "../api/messages";
import { useCall } from "../api/query";
import { Loaded } from "../ui/states";
import { number, ratio } from "../words";

/** Details wait for a pause in typing, so that the count has the server to itself. */
export const pause = 250;

/** The next key stops them, for the same reason. */
export const delayOf = (outdated: boolean) => (outdated ? Infinity : pause);

export interface Details {
  question: Question;
  outdated: boolean;
}

export function Waterfall({ question, outdated, everyone }: Details & { everyone: Long }) {
  const query = useCall("waterfall", question, delayOf(outdated));
  return (
    <section class="card waterfall stack">
      <h2>Step by step</h2>
      <Loaded query={{ ...query, loading: query.loading || outdated }}>
        {({ steps }) => {
          const most = Math.max(...steps.map(({ running }) => Number(running)));
          return steps.map(({ operator, clause, count, running }, i) => {
            const change = Number(running) - Number(steps[i - 1]?.running ?? everyone);
            const grouped = steps.length > 1 && / X?OR /.test(clause);
            return (
              <div key={i} class="step" title={`${number(count)} match this on its own`}>
                <code>
                  <span class="word-key">{operator}</span> {grouped ? `(${clause})` : clause}
                </code>
                <small>{change ? `${change > 0 ? "+" : "−"}${number(Math.abs(change))}` : "no change"}</small>
                <b>{number(running)}</b>
                <progress value={ratio(running, most)} aria-label="Share of the largest step" />
              </div>
            );
          });
        }}
      </Loaded>
    </section>
  );
}
