import type { ComponentChildren } from "preact";
import type { FoundName, Kind } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Input } from "../ui/fields";
import { Empty, Loaded } from "../ui/states";
import { number } from "../words";

interface Props {
  kinds: Kind[];
  pageSize: number;
  withUses?: boolean;
  controls?: ComponentChildren;
  empty: ComponentChildren;
  children: (names: FoundName[], reload: () => void) => ComponentChildren;
}

/** Names to search and page through. The server does both, so any number of them stays quick. */
export function Listing({ kinds, pageSize, withUses, controls, empty, children }: Props) {
  const { get, set } = usePlace();
  const [text, offset] = [get("find"), Number(get("from"))];
  const query = useCall("find-names", { text, kinds, offset, limit: pageSize, with_uses: withUses });
  const turn = (label: string, to: number, possible: boolean) => (
    <button type="button" disabled={!possible} onClick={() => set({ from: String(to) })}>
      {label}
    </button>
  );
  return (
    <section class="card stack">
      <div class="row">
        <Input
          label="Search"
          type="search"
          placeholder="Search by name"
          value={text}
          onChange={(find) => set({ find, from: "" })}
        />
        {controls}
      </div>
      <Loaded query={query}>
        {({ names, matches }) => {
          if (matches === "0")
            return text ? <Empty title="Nothing matches">No name here contains “{text}”.</Empty> : empty;
          const end = offset + names.length;
          return (
            <>
              {children(names, query.reload)}
              {(offset > 0 || end < Number(matches)) && (
                <div class="row end">
                  <span class="muted">
                    {number(offset + 1)} to {number(end)} of {number(matches)}
                  </span>
                  {turn("Previous", Math.max(0, offset - pageSize), offset > 0)}
                  {turn("Next", end, end < Number(matches))}
                </div>
              )}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
