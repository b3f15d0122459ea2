import { Fragment } from "preact";
import { call } from "../api/client";
import { Combobox } from "../ui/Combobox";
import { Input, Remove, Select } from "../ui/fields";
import { NamePicker } from "../ui/NamePicker";
import { quantity, quoteName, quoteText, unquoteText } from "../words";
import { type Operand, type Test, tests } from "./tests";
import { isUnfinished, operandAt, type Row, withName, withTest } from "./tree";

interface Props {
  row: Row;
  onChange: (row: Row) => void;
}

export function RowForm({ row, onChange }: Props) {
  const { kind, test, values } = row;
  const setValues = (to: string[]) => onChange({ ...row, values: to });
  const isList = test?.operands[0] === "list";
  return (
    <div class="parts">
      <NamePicker label="Tag, attribute or event" value={row.name} onPick={(info) => onChange(withName(row, info))} />
      {kind && test && (
        <>
          <Select
            label="Test"
            value={test.label}
            choices={tests[kind].map(({ label }) => label)}
            onChange={(to) => onChange(withTest(row, tests[kind].find(({ label }) => label === to) as Test))}
          />
          <div class="row">
            {values.map((value, i) => (
              <Fragment key={i}>
                {i > 0 && test.operator === "BETWEEN" && "and"}
                <span class="value">
                  <Value
                    name={row.name}
                    operand={operandAt(test, i)}
                    value={value}
                    onChange={(to) => setValues(values.with(i, to))}
                  />
                  {isList && values.length > 1 && (
                    <Remove label="Remove value" onClick={() => setValues(values.toSpliced(i, 1))} />
                  )}
                  {test.unit}
                </span>
              </Fragment>
            ))}
            {isList && (
              <button type="button" class="add" onClick={() => setValues([...values, ""])}>
                Add value
              </button>
            )}
            {test.windowed && (
              <span class="value">
                in the last
                <Input
                  label="Days to look back"
                  type="number"
                  placeholder="all"
                  value={row.window}
                  onChange={(window) => onChange({ ...row, window })}
                />
                days
              </span>
            )}
            {isUnfinished(row) && <small class="unfinished">Needs a value</small>}
          </div>
        </>
      )}
    </div>
  );
}

function Value({
  name,
  operand,
  ...control
}: {
  name: string;
  operand: Operand;
  value: string;
  onChange: (to: string) => void;
}) {
  const find = async (typed: string, signal: AbortSignal) => {
    const { candidates } = await call(
      "complete",
      { text: `${quoteName(name)} = ${quoteText(typed).slice(0, -1)}` },
      signal,
    );
    return candidates
      .filter(({ is_value }) => is_value)
      .map(({ text, users }) => ({
        text: unquoteText(text),
        detail: quantity(users, "user"),
        item: unquoteText(text),
      }));
  };
  switch (operand) {
    case "text":
    case "list":
      return (
        <Combobox
          label="Value"
          placeholder="Value"
          value={control.value}
          find={find}
          onPick={control.onChange}
          onType={control.onChange}
        />
      );
    case "contains":
      return <Input label="Value" {...control} />;
    case "date":
      return <Input label="Value" type="date" {...control} />;
    case "latitude":
    case "longitude":
      return <Input label={operand} placeholder={operand} type="number" {...control} />;
    default:
      return (
        <>
          {operand === "km" && "within"}
          <Input label="Value" type="number" {...control} />
          {operand !== "number" && operand}
        </>
      );
  }
}
