import { useState } from "preact/hooks";
import { Failure } from "../api/client";
import { dryRun, type Options, type Preview, type Progress, type Summary, upload } from "../api/files";
import { useAction, useQuery } from "../api/query";
import { Form, Select } from "../ui/fields";
import { Problem, Warnings } from "../ui/states";
import { Table } from "../ui/Table";
import { percent, quantity } from "../words";
import { PlanForm } from "./PlanForm";
import { firstPlan, isComplete, optionsOf } from "./plan";

const types = ["text", "number", "date", "location"];

const advice: Record<string, string> = {
  REPEATED_ID: "Choose which row to keep under More options.",
  DAY_LOADED: "Choose above whether to add to those days or to replace them.",
  SHRINK: "If that is meant, import the file with the command line's --allow-shrink.",
};

const advised = (error?: Error) =>
  error instanceof Failure && advice[error.reason] ? { message: `${error.message}. ${advice[error.reason]}` } : error;

interface Props extends Preview {
  file: File;
  sample: Blob;
  reading: Options;
  onDone: (summary: Summary) => void;
}

export function UploadForm({ file, sample, reading, columns, rows, onDone }: Props) {
  const [plan, setPlan] = useState(() => firstPlan(file, columns));
  const [progress, setProgress] = useState<Progress>({ stage: "Sending", share: 0 });
  const { run, busy, error } = useAction();
  const options = [...reading, ...optionsOf(plan, columns.length <= 1)];
  const trial = useQuery(isComplete(plan) ? options : undefined, (signal) => dryRun(sample, options, signal), 300);
  const found = trial.data?.columns ?? [];

  const typeOf = (column: string) => {
    if (column === plan.id || columns.length === 1) return <b key="type">User ID</b>;
    const type = plan.types.get(column) ?? found.find(({ name }) => name === column)?.type ?? "";
    if (plan.mode !== "attributes" || column === plan.location.latitude || column === plan.location.longitude)
      return <small key="type">{type}</small>;
    const retype = (to: string) => setPlan({ ...plan, types: new Map(plan.types).set(column, to) });
    return (
      <Select
        key="type"
        label={`Type of ${column}`}
        value={type}
        choices={[...(types.includes(type) ? [] : [[type, type || "automatic"] as const]), ...types]}
        onChange={retype}
      />
    );
  };

  return (
    <Form class="stack" onSubmit={() => run(() => upload(file, options, setProgress).then(onDone))}>
      <div class="stack" inert={busy}>
        <PlanForm columns={columns} plan={plan} onChange={setPlan} />
        {columns.length > 0 && (
          <div class="preview">
            <Table head={columns} rows={[columns.map(typeOf), ...rows]} />
          </div>
        )}
      </div>
      <Warnings texts={found.flatMap(({ name, notes = [] }) => notes.map((note) => `The column “${name}” ${note}.`))} />
      <Problem error={advised(error) ?? trial.error} />
      {busy ? (
        <div class="stack" role="status">
          <progress value={progress.share} aria-label={progress.stage} />
          <p class="muted">
            {progress.stage}… {percent(progress.share)}
          </p>
        </div>
      ) : (
        <div class="row">
          <button type="submit" class="primary" disabled={!isComplete(plan)}>
            Import
          </button>
          <span class="muted">
            {trial.loading
              ? "Checking…"
              : trial.data &&
                `${sample === file ? "All" : "The first"} ${quantity(trial.data.rows, "row")} can be read.`}
          </span>
        </div>
      )}
    </Form>
  );
}
