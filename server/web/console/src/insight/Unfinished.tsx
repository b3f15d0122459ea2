/** Marks a figure that covers only part of its period, which would otherwise pass for a drop. */
export const marked = (text: string, unfinished: unknown) => (unfinished ? `${text}*` : text);

/** Explains the mark, if there is a day that the data ends on. */
export function Unfinished({ through }: { through?: string }) {
  return through ? <p class="muted">* Part of a period: the data ends on {through}.</p> : null;
}
