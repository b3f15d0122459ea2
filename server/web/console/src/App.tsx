import type { ComponentType } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { token } from "./api/client";
import { useCall } from "./api/query";
import { NamesPage } from "./data/NamesPage";
import { SavedPage } from "./data/SavedPage";
import { UploadPage } from "./data/UploadPage";
import { UserPage } from "./data/UserPage";
import { ActivityPage } from "./insight/ActivityPage";
import { BreakdownPage } from "./insight/BreakdownPage";
import { MapPage } from "./insight/MapPage";
import { OverlapPage } from "./insight/OverlapPage";
import { RetentionPage } from "./insight/RetentionPage";
import { PlaceContext, useAddress } from "./place";
import { SignIn, signOut } from "./SignIn";
import { SegmentPage } from "./segment/SegmentPage";
import { Empty, Loaded } from "./ui/states";
import { Welcome } from "./Welcome";

const pages: [section: string, path: string, title: string, page: ComponentType][] = [
  ["Segments", "segment", "Build", SegmentPage],
  ["Segments", "saved", "Saved", SavedPage],
  ["Insights", "breakdown", "Breakdown", BreakdownPage],
  ["Insights", "activity", "Activity", ActivityPage],
  ["Insights", "overlap", "Overlap", OverlapPage],
  ["Insights", "retention", "Retention", RetentionPage],
  ["Insights", "map", "Map", MapPage],
  ["Data", "names", "Browse", NamesPage],
  ["Data", "user", "Look up a user", UserPage],
  ["Data", "upload", "Upload", UploadPage],
];

const NoPage = () => <Empty title="There is no such page">Choose one from the menu.</Empty>;

export function App() {
  const place = useAddress();
  const main = useRef<HTMLElement>(null);
  const [locked, setLocked] = useState(false);
  const overview = useCall("find-names", { limit: 1 });
  const [, , title = "Not found", Page = NoPage] = pages.find(([, path]) => path === place.page) ?? [];
  const isEmpty = overview.data?.matches === "0" && overview.data.known_users === "0";

  useLayoutEffect(() => addEventListener("needs-token", () => setLocked(true)), []);
  useLayoutEffect(() => {
    document.title = `${title} · Throng`;

    scrollTo(0, 0);
    if (isEmpty) overview.reload();
  }, [title]);

  if (locked) return <SignIn />;
  return (
    <PlaceContext.Provider value={place}>
      <button type="button" class="skip" onClick={() => main.current?.focus()}>
        Skip the menu
      </button>
      <nav aria-label="Pages">
        <span class="brand">
          <img src="assets/icon.svg" alt="" /> Throng
        </span>
        {pages.map(([section, path, name], i) => [
          section !== pages[i - 1]?.[0] && <small key={section}>{section}</small>,
          <a key={path} href={place.link(path)} aria-current={path === place.page ? "page" : undefined}>
            {name}
          </a>,
        ])}
        {token.get() && (
          <button type="button" class="quiet" onClick={signOut}>
            Sign out
          </button>
        )}
      </nav>
      <main ref={main} tabIndex={-1}>
        <Loaded query={overview}>
          {() => (isEmpty && place.page !== "upload" ? !overview.loading && <Welcome /> : <Page />)}
        </Loaded>
      </main>
    </PlaceContext.Provider>
  );
}
