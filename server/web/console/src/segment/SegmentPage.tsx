import { useRef, useState } from "preact/hooks";
import type { Question } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { AsOf, Heading } from "../ui/Heading";
import { Problem, Warnings } from "../ui/states";
import { number, percent, quantity, ratio } from "../words";
import { Editor } from "./Editor";
import { ExportDialog } from "./ExportDialog";
import { GroupForm } from "./GroupForm";
import { Members } from "./Members";
import { SaveDialog } from "./SaveDialog";
import { isUnfinished } from "./tree";
import { useTree } from "./useTree";
import { Waterfall } from "./Waterfall";

export function SegmentPage() {
  const { get, set, question } = usePlace();
  const text = get("q");
  const setText = (q: string) => set({ q });
  const { tree, setTree, behind, reparse } = useTree(text, setText);
  const [dialog, setDialog] = useState<"save" | "export">();
  const [done, setDone] = useState({ text: "", message: "" });
  const closing = { onClose: () => setDialog(undefined), onDone: (message: string) => setDone({ text, message }) };

  const counts = useCall("batch-count", { expressions: [question.expression, "all()"], as_of: question.as_of });
  const [segment, everyone] = counts.data?.results ?? [];
  const share = ratio(segment?.count ?? 0, everyone?.count ?? 0);
  const counted = segment?.count !== undefined;
  const unfinished = !behind && isUnfinished(tree);
  const current = counted && !counts.loading;
  const usable = current && !unfinished;
  // The details follow the last expression that had a count, so a half-typed word does not blank them.
  const detailed = useRef<Question>(null);
  if (current) detailed.current = question;
  const retry = () => {
    counts.reload();
    reparse();
  };

  return (
    <>
      <Heading
        title={get("name") || "New segment"}
        about="Pick conditions, or write them as text. The two stay in step."
      >
        <AsOf />
      </Heading>
      <div class="segment">
        <section class="card count stack" aria-label="Size">
          <div aria-busy={counts.loading} aria-live="polite">
            <output id="count">{segment?.count === undefined ? "–" : number(segment.count)}</output>
            <p class="muted">
              {counted
                ? `${percent(share)} of ${quantity(everyone?.count ?? 0, "user")}`
                : counts.loading
                  ? "Counting…"
                  : "No count"}
            </p>
          </div>
          <progress value={share} aria-label="Share of all users" />
          <div class="row fill">
            <button type="button" disabled={!usable} onClick={() => setDialog("save")}>
              Save
            </button>
            <button type="button" class="primary" disabled={!usable} onClick={() => setDialog("export")}>
              Export
            </button>
          </div>
          <Problem error={counts.error} retry={retry} />
          <Warnings
            texts={
              unfinished ? ["A condition without a value is not counted. Finish or remove it."] : segment?.warnings
            }
          />
          {done.message && done.text === text && (
            <p class="notice success" role="status">
              {done.message}
            </p>
          )}
        </section>
        <section class="card conditions stack" aria-label="Conditions">
          <div inert={behind} aria-busy={behind}>
            {behind && tree.nodes.length === 0 ? (
              <p>The conditions show here once the text can be read.</p>
            ) : (
              <GroupForm group={tree} onChange={setTree} />
            )}
          </div>
          <h2>As text</h2>
          <Editor text={text} error={counts.loading ? undefined : segment?.error} onChange={setText} />
          <Problem error={segment?.error} />
        </section>
        {detailed.current && (
          <>
            {text.trim() && (
              <Waterfall question={detailed.current} outdated={!current} everyone={everyone?.count ?? "0"} />
            )}
            <Members question={detailed.current} outdated={!current} />
          </>
        )}
      </div>
      {dialog === "save" && <SaveDialog {...closing} />}
      {dialog === "export" && <ExportDialog count={segment?.count ?? "0"} {...closing} />}
    </>
  );
}
