import { usePlace } from "./place";

/** Stands in for every page while the database is empty. */
export function Welcome() {
  return (
    <section class="card welcome">
      <h1>Start with a list of your users</h1>
      <p class="muted">There is no data here yet. A spreadsheet with one row for each customer is a good first file.</p>
      <ol>
        <li>
          <b>Upload a file.</b> CSV, Excel and plain lists of IDs all work.
        </li>
        <li>
          <b>Build a segment.</b> Pick conditions, and see at once how many users match.
        </li>
        <li>
          <b>Export it</b> for your mailing tool or an ad platform.
        </li>
      </ol>
      <a class="button primary" href={usePlace().link("upload")}>
        Upload a file
      </a>
      <p class="muted">
        To look around with made-up data, run <code>throng demo</code>.
      </p>
    </section>
  );
}
