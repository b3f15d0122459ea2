import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Question } from "./api/messages";

type Parameters = Record<string, string>;

/** Where the user is. It lives after the address's #, so a link shares it and no log sees it. */
export interface Place {
  page: string;
  get: (name: string) => string;
  set: (changes: Parameters) => void;
  /** Returns an address that keeps the expression (q) and the as-of day. */
  link: (page: string, parameters?: Parameters) => string;
  question: Question;
}

function read() {
  const [page = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { page: page || "segment", parameters: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

function address(page: string, parameters: Parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return `#/${page}${query && "?"}${query}`;
}

export function useAddress(): Place {
  const [{ page, parameters }, setState] = useState(read);
  useEffect(() => {
    const follow = () => setState(read());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  // Browsers refuse to change the address at the pace of typing.
  useEffect(() => {
    const before = location.hash;
    const timer = setTimeout(
      () => before === location.hash && history.replaceState(null, "", address(page, parameters)),
      300,
    );
    return () => clearTimeout(timer);
  }, [page, parameters]);

  const { q = "", as_of = "" } = parameters;
  return {
    page,
    get: (name) => parameters[name] ?? "",
    set: (changes) => setState((old) => ({ ...old, parameters: { ...old.parameters, ...changes } })),
    link: (to, more) => address(to, { q, as_of, ...more }),
    question: { expression: q.trim() ? q : "all()", as_of },
  };
}

export const PlaceContext = createContext<Place | undefined>(undefined);

export const usePlace = () => useContext(PlaceContext) as Place;
