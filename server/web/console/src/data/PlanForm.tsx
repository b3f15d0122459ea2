import { Check, SelectField, TextField } from "../ui/fields";
import type { Plan } from "./plan";

const modes = [
  ["attributes", "Details about users", "One row for each user. Every column becomes an attribute."],
  ["tag", "A list of users", "Everyone in the file gets one tag."],
  ["events", "Things that users did", "One row for each order, visit or the like, with its date."],
  ["pairs", "Users and their tags", "One column names each row's tag."],
] as const;

interface Props {
  columns: string[];
  plan: Plan;
  onChange: (plan: Plan) => void;
}

export function PlanForm({ columns, plan, onChange }: Props) {
  const { mode, location } = plan;
  const bind = <K extends keyof Plan>(key: K) => ({
    value: plan[key],
    onChange: (to: Plan[K]) => onChange({ ...plan, [key]: to }),
  });
  const place = (key: keyof Plan["location"]) => ({
    value: location[key],
    onChange: (to: string) => onChange({ ...plan, location: { ...location, [key]: to } }),
  });
  const or = (none: string) => [["", none] as const, ...columns];
  const isTable = columns.length > 1;

  return (
    <>
      {isTable && (
        <fieldset class="modes">
          <legend>What is in this file?</legend>
          {modes.map(([key, title, about]) => (
            <label key={key}>
              <input
                type="radio"
                name="mode"
                checked={key === mode}
                onChange={() => onChange({ ...plan, mode: key, existing: "" })}
              />
              <b>{title}</b>
              <small>{about}</small>
            </label>
          ))}
        </fieldset>
      )}
      <div class="row bottom">
        {isTable && <SelectField label="Column with the user ID" choices={columns} {...bind("id")} />}
        {mode === "tag" && <TextField label="Name of the tag" required {...bind("name")} />}
        {mode === "pairs" && <SelectField label="Column with the tag" choices={or("Choose…")} {...bind("tagColumn")} />}
        {mode === "events" && (
          <>
            <TextField label="Name of the event" required {...bind("name")} />
            <SelectField label="Column with the date" choices={or("Choose…")} {...bind("time")} />
            <SelectField label="Column with an amount" choices={or("None")} {...bind("amount")} />
          </>
        )}
        <SelectField<Plan["existing"]>
          label={mode === "events" ? "Days that have data already" : "If the name exists"}
          choices={
            mode === "events"
              ? [
                  ["", "Stop"],
                  ["append", "Add to them"],
                  ["replace", "Replace them"],
                ]
              : [
                  ["", "Add these users"],
                  ["replace", "Keep only these users"],
                ]
          }
          {...bind("existing")}
        />
      </div>
      <details>
        <summary>More options</summary>
        <div class="row bottom">
          {mode === "attributes" && (
            <>
              <SelectField
                label="If an ID repeats"
                choices={[
                  ["", "Stop"],
                  ["first", "Keep the first row"],
                  ["last", "Keep the last row"],
                ]}
                {...bind("keep")}
              />
              <SelectField label="Latitude" choices={or("None")} {...place("latitude")} />
              <SelectField label="Longitude" choices={or("None")} {...place("longitude")} />
              {location.latitude && <TextField label="Name of the location" {...place("name")} />}
            </>
          )}
          {(mode === "attributes" || mode === "events") && (
            <>
              <SelectField
                label="Date order"
                choices={[
                  ["", "Find out"],
                  ["dmy", "Day first (dmy)"],
                  ["mdy", "Month first (mdy)"],
                  ["ymd", "Year first (ymd)"],
                ]}
                {...bind("dateOrder")}
              />
              <SelectField
                label="Decimal mark"
                choices={[
                  ["", "Find out"],
                  ["point", "Point: 1.5"],
                  ["comma", "Comma: 1,5"],
                ]}
                {...bind("decimal")}
              />
            </>
          )}
          <Check label="Skip bad rows" {...bind("skipBad")} />
        </div>
      </details>
    </>
  );
}
