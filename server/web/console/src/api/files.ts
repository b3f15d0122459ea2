import { authorization, Failure, failureOf, post, token, unreachable } from "./client";

/** The options of `throng import` or `throng export`. Empty ones are left out. */
export type Options = [name: string, value: string][];

export interface Preview {
  columns: string[];
  rows: string[][];
}

export interface Summary {
  rows: number;
  new_users: number;
  columns?: { name: string; type: string; notes?: string[] }[];
  similar_names?: string[];
  files: { skipped: Record<string, number>; first_bad_rows?: string[] }[];
}

export interface Progress {
  stage: "Sending" | "Importing";
  share: number;
}

export const encode = (options: Options) => new URLSearchParams(options.filter(([, value]) => value !== ""));

/** Makes one cell of a CSV row, which is how an option lists columns. */
export const listed = (name: string) => (name ? `"${name.replaceAll('"', '""')}"` : "");

/** Has the browser stream an export to disk. */
export async function download(options: Options) {
  // A form cannot report a refusal, so the export is first tried up to its first byte.
  const trial = await post("download", encode(options));
  await trial.body?.cancel();

  const form = Object.assign(document.createElement("form"), { method: "post", action: "v1/download" });
  for (const [name, value] of encode([...options, ["token", token.get()]])) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.append(form);
  HTMLFormElement.prototype.submit.call(form);
  form.remove();
}

export async function preview(file: Blob, options: Options, signal: AbortSignal): Promise<Preview> {
  return (await post(`preview?${encode(options)}`, file, signal)).json();
}

export async function dryRun(file: Blob, options: Options, signal: AbortSignal): Promise<Summary> {
  return (await post(`upload?${encode([...options, ["dry_run", "true"]])}`, file, signal)).json();
}

/** Imports a file. It uses XMLHttpRequest, since fetch does not say how much has been sent. */
export function upload(file: Blob, options: Options, report: (progress: Progress) => void): Promise<Summary> {
  const request = new XMLHttpRequest();
  const lastLine = () => JSON.parse(request.responseText.split("\n").at(-2) ?? "{}");
  request.open("POST", `v1/upload?${encode(options)}`);
  for (const header of Object.entries({ ...authorization(), Accept: "application/jsonl" })) {
    request.setRequestHeader(...header);
  }
  request.upload.onprogress = ({ loaded, total }) => report({ stage: "Sending", share: loaded / total });
  request.onprogress = () => {
    const { done, total } = request.status === 200 && lastLine();
    if (total) report({ stage: "Importing", share: Math.min(1, done / total) });
  };
  return new Promise((resolve, reject) => {
    request.onerror = () => reject(unreachable());
    request.onload = () => {
      if (request.status !== 200) return reject(failureOf(request.responseText));
      const { result, error } = lastLine();
      result ? resolve(result) : reject(error ? new Failure(error) : unreachable());
    };
    request.send(file);
  });
}
