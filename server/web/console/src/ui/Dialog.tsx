import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../api/query";
import { Form } from "./fields";
import { Problem } from "./states";

interface Props {
  title: string;
  /** The label of the button that runs the action. The dialog closes if that succeeds. */
  verb: string;
  disabled?: boolean;
  action: () => Promise<unknown>;
  onClose: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, verb, disabled, action, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const { run, busy, error } = useAction();
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <Form class="stack" onSubmit={() => run(() => action().then(close))}>
        <h2>{title}</h2>
        {children}
        <Problem error={error} />
        <div class="row end">
          <button type="button" onClick={close}>
            Cancel
          </button>
          <button type="submit" class="primary" disabled={busy || disabled}>
            {verb}
          </button>
        </div>
      </Form>
    </dialog>
  );
}
