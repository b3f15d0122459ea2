import type { ComponentChildren } from "preact";
import type { Kind, Period } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Field, SelectField } from "../ui/fields";
import { AsOf, Heading } from "../ui/Heading";
import { NamePicker } from "../ui/NamePicker";
import { Empty, Loaded } from "../ui/states";
import { narrowed } from "../words";

interface Props {
  title: string;
  about: string;
  /** The page is about one name, which is kept in the address as "by". */
  subject: { label: string; kinds: Kind[]; lacking: string };
  controls?: ComponentChildren;
  children: (name: string) => ComponentChildren;
}

/** The frame of a page about the current segment. It starts with the first name that fits. */
export function Insight({ title, about, subject, controls, children }: Props) {
  const { get, set, link } = usePlace();
  const first = useCall("find-names", { kinds: subject.kinds, limit: 50 });
  const fitting = first.data?.names.find(({ info }) => info.kind === subject.kinds[0]) ?? first.data?.names[0];
  const name = get("by") || fitting?.info.name;
  return (
    <>
      <Heading title={title} about={about}>
        <AsOf />
      </Heading>
      <div class="audience">
        <span class="muted">Among</span>
        {get("q").trim() ? <code>{get("q")}</code> : <b>all users</b>}
        <a href={link("segment")}>Change</a>
      </div>
      <section class="card">
        <Loaded query={first}>
          {() =>
            name ? (
              <>
                <div class="row bottom">
                  <Field label={subject.label}>
                    <NamePicker
                      label={subject.label}
                      kinds={subject.kinds}
                      value={name}
                      onPick={(info) => set({ by: info.name })}
                    />
                  </Field>
                  {controls}
                </div>
                {children(name)}
              </>
            ) : (
              <Empty title={`There are no ${subject.lacking} yet`}>
                <a href={link("upload")}>Upload a file</a> that has some, and they will show here.
              </Empty>
            )
          }
        </Loaded>
      </section>
    </>
  );
}

const periods = [
  ["PERIOD_DAY", "Day"],
  ["PERIOD_WEEK", "Week"],
  ["PERIOD_MONTH", "Month"],
] as const;

export function usePeriod(usual: Period) {
  const { get, set } = usePlace();
  const [period, unit] = periods.find(([key]) => key === (get("period") || usual)) ?? periods[0];
  const control = (
    <SelectField<Period> label="Per" choices={periods} value={period} onChange={(to) => set({ period: to })} />
  );
  return { period, unit, control };
}

/** Links to the part of the current segment that meets a condition. */
export function Narrow({ label, condition }: { label: string; condition: string }) {
  const { get, link } = usePlace();
  return (
    <a href={link("segment", { q: narrowed(get("q"), condition) })} title="Open these users as a segment">
      {label}
    </a>
  );
}
