import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useQuery } from "../api/query";
import { Problem } from "./states";

export interface Offer<T> {
  text: string;
  detail: string;
  item: T;
}

interface Props<T> {
  label: string;
  placeholder: string;
  value: string;
  find: (text: string, signal: AbortSignal) => Promise<Offer<T>[]>;
  onPick: (item: T) => void;
  /** Without this, text that is typed only narrows the offers. */
  onType?: (text: string) => void;
}

/** A text box over a list that the server narrows as the user types. */
export function Combobox<T>({ label, placeholder, value, find, onPick, onType }: Props<T>) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const [typed, setTyped] = useState<string>(); // undefined while the list is closed
  const first = onType ? -1 : 0; // so that Enter never replaces a value that was typed
  const [active, setActive] = useState(first);
  const query = useQuery(typed, (signal) => find(typed ?? "", signal));
  const offers = query.data ?? [];
  const open = typed !== undefined;

  useLayoutEffect(() => list.current?.children[active]?.scrollIntoView({ block: "nearest" }), [active]);
  const show = (text?: string) => {
    setTyped(text);
    setActive(first);
  };
  const pick = (offer?: Offer<T>) => {
    show();
    if (offer) onPick(offer.item);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && open) setActive(Math.max(0, Math.min(offers.length - 1, active + step)));
    else if (step) show("");
    else if (event.key === "Enter" && open) query.loading || pick(offers[active]);
    else if (event.key === "Escape" && open) show();
    else return;
    event.preventDefault();
  };

  return (
    <span class="combobox">
      <input
        type="text"
        role="combobox"
        autocomplete="off"
        aria-label={label}
        aria-controls={id}
        aria-expanded={open}
        aria-activedescendant={open && offers[active] ? `${id}-${active}` : undefined}
        placeholder={value || placeholder}
        value={onType ? value : (typed ?? value)}
        onFocus={() => value || show("")}
        onClick={() => open || show("")}
        onBlur={() => show()}
        onKeyDown={onKeyDown}
        onInput={(e) => {
          show(e.currentTarget.value);
          onType?.(e.currentTarget.value);
        }}
      />
      {open && (
        <div
          id={id}
          ref={list}
          role="listbox"
          aria-busy={query.loading}
          tabIndex={-1}
          class="offers"
          onMouseDown={(e) => e.preventDefault()}
        >
          {offers.map((offer, i) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the keys go to the text box
            <div
              key={i}
              id={`${id}-${i}`}
              role="option"
              tabIndex={-1}
              aria-selected={i === active}
              onClick={(event) => {
                event.preventDefault(); // or a label around the box would open it again
                pick(offer);
              }}
            >
              <span>{offer.text}</span>
              <small>{offer.detail}</small>
            </div>
          ))}
          {offers.length === 0 && !query.error && <p class="muted">{query.loading ? "Looking…" : "Nothing matches"}</p>}
          <Problem error={query.error} />
        </div>
      )}
    </span>
  );
}
