import type { ComponentChildren } from "preact";
import { usePlace } from "../place";
import { TextField } from "./fields";

export function Heading({ title, about, children }: { title: string; about: string; children?: ComponentChildren }) {
  return (
    <header>
      <div>
        <h1>{title}</h1>
        <p class="muted">{about}</p>
      </div>
      <div class="row">{children}</div>
    </header>
  );
}

/** Chooses the day that "the last 7 days" end on. */
export function AsOf() {
  const { get, set } = usePlace();
  const label = get("as_of") ? "As of" : "As of today, or";
  return (
    <div class="as-of">
      <TextField label={label} type="date" value={get("as_of")} onChange={(as_of) => set({ as_of })} />
    </div>
  );
}
