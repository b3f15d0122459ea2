import { useState } from "preact/hooks";
import { call } from "../api/client";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { Warnings } from "../ui/states";
import { quoteName } from "../words";

export function SaveDialog({ onClose, onDone }: { onClose: () => void; onDone: (message: string) => void }) {
  const { get, set, question } = usePlace();
  const [typed, setTyped] = useState(get("name"));
  const name = typed.trim().replace(/^@/, "");
  const taken = useCall("find-names", { names: [name], kinds: ["KIND_SAVED_SEGMENT"] });
  const old = taken.data?.names[0]?.info;
  const save = async () => {
    // The lookup above may lag behind the typing, and nothing is replaced unannounced.
    const { names } = await call("find-names", { names: [name], kinds: ["KIND_SAVED_SEGMENT"] });
    if (names[0]?.info.name !== old?.name) {
      taken.reload();
      throw new Error("Check the name, and then confirm again.");
    }
    await call("write", { changes: [{ save: { name, expression: question.expression } }] });
    set({ name });
    onDone(`Saved. Other segments can use it as @${quoteName(name)}.`);
  };
  return (
    <Dialog title="Save this segment" verb={old ? "Replace" : "Save"} action={save} onClose={onClose}>
      <TextField label="Name" required value={typed} onChange={setTyped} />
      <p class="muted">The conditions are saved, so the segment stays up to date as your data changes.</p>
      <Warnings texts={old && [`This replaces "${old.name}", which is now: ${old.expression}`]} />
    </Dialog>
  );
}
