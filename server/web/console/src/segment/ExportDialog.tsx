import { useState } from "preact/hooks";
import { download, listed, type Options } from "../api/files";
import type { Long } from "../api/messages";
import { usePlace } from "../place";
import { Dialog } from "../ui/Dialog";
import { Field, Remove, SelectField, TextField } from "../ui/fields";
import { NamePicker } from "../ui/NamePicker";
import { attributeKinds, quantity } from "../words";

const formats = [
  ["csv", "CSV, for spreadsheets and mailing tools"],
  ["google", "Google Ads customer list"],
  ["meta", "Meta custom audience"],
  ["tiktok", "TikTok custom audience"],
  ["jsonl", "JSON Lines"],
  ["parquet", "Parquet"],
] as const;

interface Props {
  count: Long;
  onClose: () => void;
  onDone: (message: string) => void;
}

export function ExportDialog({ count, onClose, onDone }: Props) {
  const { get, question } = usePlace();
  const [format, setFormat] = useState<string>("csv");
  const [columns, setColumns] = useState<string[]>([]);
  const [addresses, setAddresses] = useState({ email: "", phone: "", region: "" });
  const forAds = ["google", "meta", "tiktok"].includes(format);
  const content: Options = forAds ? Object.entries(addresses) : [["columns", columns.map(listed).join(",")]];
  const start = async () => {
    await download([...Object.entries(question), ["name", get("name")], ["format", format], ...content]);
    onDone("The download has started.");
  };
  const address = (key: "email" | "phone", label: string) => (
    <Field label={label}>
      <span class="row">
        <NamePicker
          label={label}
          kinds={["KIND_TEXT", "KIND_NUMBER"]}
          value={addresses[key]}
          onPick={({ name }) => setAddresses({ ...addresses, [key]: name })}
        />
        <button
          type="button"
          class="quiet"
          onClick={() => setAddresses({ ...addresses, [key]: addresses[key] ? "" : "id" })}
        >
          {addresses[key] ? "Clear" : "Use the user ID"}
        </button>
      </span>
    </Field>
  );

  return (
    <Dialog
      title={`Export ${quantity(count, "user")}`}
      verb="Download"
      disabled={forAds && !addresses.email && !addresses.phone}
      action={start}
      onClose={onClose}
    >
      <SelectField<string> label="Format" choices={formats} value={format} onChange={setFormat} />
      {forAds ? (
        <>
          {address("email", "E-mail addresses")}
          {address("phone", "Phone numbers")}
          {addresses.phone && (
            <TextField
              label="Country of numbers without a code"
              placeholder="US"
              value={addresses.region}
              onChange={(region) => setAddresses({ ...addresses, region })}
            />
          )}
          <p class="muted">Addresses are hashed as the platform asks. Users without a valid one are left out.</p>
        </>
      ) : (
        <>
          <Field label="Columns after the user ID">
            <NamePicker
              label="Add a column"
              placeholder="Add a column…"
              kinds={attributeKinds}
              value=""
              onPick={({ name }) => setColumns([...new Set([...columns, name])])}
            />
          </Field>
          {columns.length > 0 && (
            <div class="row">
              {columns.map((name, i) => (
                <span key={name} class="chip">
                  {name}
                  <Remove label={`Remove ${name}`} onClick={() => setColumns(columns.toSpliced(i, 1))} />
                </span>
              ))}
            </div>
          )}
        </>
      )}
    </Dialog>
  );
}
