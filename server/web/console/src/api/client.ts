import type { Calls } from "./messages";

/** The body of a reply that failed. */
export interface Status {
  message: string;
  details?: { reason?: string }[];
}

export class Failure extends Error {
  readonly reason: string;

  constructor(status: Status) {
    super(status.message);
    this.reason = status.details?.find((detail) => detail.reason)?.reason ?? "";
  }
}

export const unreachable = () => new Failure({ message: "Throng cannot be reached. Check that it is still running." });

/** Reads a failed reply, which is no JSON if a proxy wrote it. */
export function failureOf(body: string): Failure {
  try {
    const failure = new Failure(JSON.parse(body));
    if (failure.reason === "TOKEN") dispatchEvent(new Event("needs-token"));
    return failure;
  } catch {
    return unreachable();
  }
}

/** The token lasts as long as the browser's tab. */
export const token = {
  get: () => sessionStorage.getItem("token") ?? "",
  set: (text: string) => sessionStorage.setItem("token", text),
};

export const authorization = (): Record<string, string> =>
  token.get() ? { Authorization: `Bearer ${token.get()}` } : {};

export async function post(path: string, body: BodyInit, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(`v1/${path}`, { method: "POST", headers: authorization(), body, signal }).catch(() => {
    throw unreachable();
  });
  if (!response.ok) throw failureOf(await response.text());
  return response;
}

export async function call<P extends keyof Calls>(
  path: P,
  request: Calls[P][0],
  signal?: AbortSignal,
): Promise<Calls[P][1]> {
  return (await post(path, JSON.stringify(request), signal)).json();
}
