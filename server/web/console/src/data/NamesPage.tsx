import type { Kind, NameInfo } from "../api/messages";
import { usePlace } from "../place";
import { Select } from "../ui/fields";
import { Heading } from "../ui/Heading";
import { Empty } from "../ui/states";
import { Table } from "../ui/Table";
import { attributeKinds, bytes, having, kindNames, number } from "../words";
import { Listing } from "./Listing";

const filters = new Map<string, Kind[]>([
  ["Everything", ["KIND_TAG", "KIND_EVENT", ...attributeKinds]],
  ["Tags", ["KIND_TAG"]],
  ["Attributes", attributeKinds],
  ["Events", ["KIND_EVENT"]],
]);

const insightPages: Partial<Record<Kind, string>> = { KIND_EVENT: "activity", KIND_LOCATION: "map" };

export function NamesPage() {
  const { get, set, link } = usePlace();
  const filter = filters.has(get("show")) ? get("show") : "Everything";
  const open = (info: NameInfo) =>
    info.kind === "KIND_TAG"
      ? link("segment", { q: having(info) })
      : link(insightPages[info.kind] ?? "breakdown", { q: "", by: info.name });
  return (
    <>
      <Heading title="Your data" about="The tags, attributes and events that segments can use.">
        <a class="button" href={link("upload")}>
          Upload a file
        </a>
      </Heading>
      <Listing
        kinds={filters.get(filter) ?? []}
        pageSize={50}
        controls={
          <Select
            label="Show"
            choices={[...filters.keys()]}
            value={filter}
            onChange={(show) => set({ show, from: "" })}
          />
        }
        empty={<Empty title="There are none yet">Upload a file to add some.</Empty>}
      >
        {(names) => (
          <Table
            head={["Name", "Kind", "Users", "Memory", "Layout", "Days"]}
            figures={(column) => column === 2 || column === 3}
            rows={names.map(({ info }) => [
              <a key="name" href={open(info)}>
                {info.name}
              </a>,
              kindNames[info.kind],
              number(info.users),
              bytes(info.bytes),
              <small key="layout">{info.forms + (/DENSE|ROARING|BOTH/.test(info.layout) ? ", pinned" : "")}</small>,
              <small key="days">{info.last_day && `${info.first_day} to ${info.last_day}`}</small>,
            ])}
          />
        )}
      </Listing>
    </>
  );
}
