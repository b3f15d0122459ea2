import { useState } from "preact/hooks";
import { type Options, preview, type Summary } from "../api/files";
import { useQuery } from "../api/query";
import { usePlace } from "../place";
import { SelectField, TextField } from "../ui/fields";
import { Heading } from "../ui/Heading";
import { Loaded, Warnings } from "../ui/states";
import { bytes, quantity } from "../words";
import { UploadForm } from "./UploadForm";

const sampleBytes = 1 << 20;
const encodings = [
  ["", "Unicode"],
  ["windows-1252", "Western European"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["gb18030", "Chinese"],
  ["shift_jis", "Japanese"],
  ["euc-kr", "Korean"],
] as const;
const hiddenChoices = [
  ["", "Refuse the file"],
  ["skip", "Leave them out"],
  ["take", "Import them too"],
] as const;

/** Returns the first lines of a large text file. Any other can be read only whole. */
async function sampleOf(file: File): Promise<Blob> {
  if (file.size <= 8 * sampleBytes || !/\.(csv|tsv|txt|jsonl|ndjson)$/i.test(file.name)) return file;
  const head = new Uint8Array(await file.slice(0, sampleBytes).arrayBuffer());
  const end = head.lastIndexOf(10) + 1;
  return end && !head.includes(0) ? file.slice(0, end) : file; // UTF-16 has zeros
}

export function UploadPage() {
  const [file, setFile] = useState<File>();
  const [summary, setSummary] = useState<Summary>();
  const restart = () => {
    setFile(undefined);
    setSummary(undefined);
  };
  return (
    <>
      <Heading
        title="Upload a file"
        about="A file is imported whole or not at all, so a mistake in it changes nothing."
      />
      {summary ? (
        <Imported summary={summary} restart={restart} />
      ) : file ? (
        <Chosen file={file} restart={restart} onDone={setSummary} />
      ) : (
        <label class="card drop">
          <h2>Drop a file here, or click to choose one</h2>
          <p class="muted">CSV, Excel (.xlsx), JSON Lines, Parquet or a plain list of IDs</p>
          <input type="file" aria-label="File" onChange={(e) => setFile(e.currentTarget.files?.[0])} />
        </label>
      )}
    </>
  );
}

function Chosen({ file, restart, onDone }: { file: File; restart: () => void; onDone: (summary: Summary) => void }) {
  const [encoding, setEncoding] = useState<string>("");
  const [sheet, setSheet] = useState("");
  const [hidden, setHidden] = useState<string>("");
  const reading: Options = Object.entries({ name: file.name, encoding, sheet, hidden_rows: hidden });
  const query = useQuery(
    reading,
    async (signal) => {
      const sample = await sampleOf(file);
      return { sample, ...(await preview(sample, reading, signal)) };
    },
    300,
  );
  return (
    <section class="card stack">
      <div class="row spread">
        <h2>
          {file.name} <small>{bytes(String(file.size))}</small>
        </h2>
        <div class="row as-of">
          {/\.xlsx$/i.test(file.name) ? (
            <>
              <TextField label="Sheet" placeholder="Its name, if there are several" value={sheet} onChange={setSheet} />
              <SelectField<string>
                label="Rows that a filter hides"
                choices={hiddenChoices}
                value={hidden}
                onChange={setHidden}
              />
            </>
          ) : (
            <SelectField<string> label="Encoding" choices={encodings} value={encoding} onChange={setEncoding} />
          )}
          <button type="button" onClick={restart}>
            Choose another
          </button>
        </div>
      </div>
      <Loaded query={query}>
        {(start) => <UploadForm key={start.columns.join()} file={file} reading={reading} {...start} onDone={onDone} />}
      </Loaded>
    </section>
  );
}

function Imported({ summary, restart }: { summary: Summary; restart: () => void }) {
  const { skipped = {}, first_bad_rows = [] } = summary.files[0] ?? {};
  const reasons = Object.entries({
    without_id: "without an ID",
    bad_rows: "with a fault",
    hidden_rows: "that a filter hides",
  });
  return (
    <section class="card welcome" role="status">
      <h1>Imported {quantity(summary.rows, "row")}</h1>
      <p class="muted">That added {quantity(summary.new_users, "new user")}.</p>
      <Warnings
        texts={[
          ...reasons.flatMap(([key, why]) => (skipped[key] ? `Skipped ${quantity(skipped[key], "row")} ${why}.` : [])),
          ...first_bad_rows,
          ...(summary.similar_names
            ? [`These names are alike, but stay separate: ${summary.similar_names.slice(0, 20).join(", ")}`]
            : []),
        ]}
      />
      <div class="row">
        <a class="button primary" href={usePlace().link("segment")}>
          Build a segment
        </a>
        <button type="button" onClick={restart}>
          Upload another
        </button>
      </div>
    </section>
  );
}
