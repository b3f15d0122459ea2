import type { ComponentChildren } from "preact";

interface Props {
  head: string[];
  /** Says which columns hold figures. */
  figures?: (column: number) => boolean;
  rows: ComponentChildren[][];
}

export function Table({ head, figures, rows }: Props) {
  const align = (column: number) => (figures?.(column) ? "figure" : undefined);
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {head.map((text, i) => (
              <th key={i} class={align(i)}>
                {text}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, i) => (
                <td key={i} class={align(i)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
