import type { ComponentChildren } from "preact";
import type { Query } from "../api/query";
import { sentence } from "../words";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p class="muted">{children}</p>
    </div>
  );
}

export function Problem({ error, retry }: { error?: { message: string }; retry?: () => void }) {
  if (!error) return null;
  return (
    <div class="notice problem" role="alert">
      <span>{sentence(error.message)}</span>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Warnings({ texts = [] }: { texts?: string[] }) {
  return (
    <>
      {texts.map((text) => (
        <p key={text} class="notice warning">
          {sentence(text)}
        </p>
      ))}
    </>
  );
}

/** Shows a query's answer, which fades while a newer one is on its way. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ComponentChildren }) {
  if (query.error) return <Problem error={query.error} retry={query.reload} />;
  if (query.data === undefined)
    return query.loading ? <div class="skeleton" role="status" aria-label="Loading" /> : null;
  return (
    <div class="stack" aria-busy={query.loading}>
      {children(query.data)}
    </div>
  );
}
