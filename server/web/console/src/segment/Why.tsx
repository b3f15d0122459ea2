import type { Question } from "../api/messages";
import { useCall } from "../api/query";
import { Loaded } from "../ui/states";

const groupNames: Record<string, string> = { AND: "All of these", OR: "Any of these", NOT: "Not this" };

/** Tests each condition of a segment on one user. */
export function Why({ id, question }: { id: string; question: Question }) {
  const query = useCall("why", { ...question, id });
  return (
    <Loaded query={query}>
      {({ reasons }) => (
        <ul class="why">
          {reasons.map(({ depth, condition, holds, evidence }, i) => (
            <li key={i} style={{ paddingLeft: `${Math.min(depth, 8)}em` }}>
              <span role="img" aria-label={holds ? "Holds" : "Does not hold"} class={holds ? "yes" : "no"}>
                {holds ? "✓" : "✕"}
              </span>
              <div>
                {Object.hasOwn(groupNames, condition) ? groupNames[condition] : <code>{condition}</code>}{" "}
                <small>{evidence}</small>
              </div>
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}
