import { useLayoutEffect, useState } from "preact/hooks";
import { call } from "./client";
import type { Calls } from "./messages";

export interface Query<T> {
  /** While loading, this is still the answer to an earlier question. */
  data?: T;
  error?: Error;
  loading: boolean;
  reload: () => void;
}

/**
 * Asks whenever the key changes, unless it is undefined. The earlier question is
 * cancelled, and its answer is dropped even if it arrives. While the delay is
 * infinite, a question that is still open is cancelled too, and asked again later.
 */
export function useQuery<T>(key: unknown, ask: (signal: AbortSignal) => Promise<T>, delay = 0): Query<T> {
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<{ to?: string; data?: T; error?: Error }>({});
  const question = key === undefined ? undefined : JSON.stringify([key, round]);

  useLayoutEffect(() => {
    if (question === undefined) return setAnswer({});
    if (delay === Infinity || answer.to === question) return;
    const control = new AbortController();
    const settle = (outcome: { data?: T; error?: Error }) => {
      if (!control.signal.aborted) setAnswer({ to: question, ...outcome });
    };
    const start = () =>
      ask(control.signal).then(
        (data) => settle({ data }),
        (error) => settle({ error }),
      );
    const timer = delay ? setTimeout(start, delay) : void start();
    return () => {
      clearTimeout(timer);
      control.abort();
    };
  }, [question, delay]);

  const loading = answer.to !== question;
  return { data: answer.data, error: loading ? undefined : answer.error, loading, reload: () => setRound(round + 1) };
}

/** Makes a call whenever its request changes, unless there is none. */
export function useCall<P extends keyof Calls>(path: P, request: Calls[P][0] | undefined, delay = 0) {
  return useQuery(request, (signal) => call(path, request as Calls[P][0], signal), delay);
}

/** Tracks something that the user sets off, such as saving. */
export function useAction() {
  const [state, setState] = useState<{ busy?: boolean; error?: Error }>({});
  const run = (action: () => Promise<unknown>) => {
    setState({ busy: true });
    action().then(
      () => setState({}),
      (error) => setState({ error }),
    );
  };
  return { ...state, run };
}
