import { useRef } from "preact/hooks";
import { Input, Remove, Select } from "../ui/fields";
import { RowForm } from "./RowForm";
import { type Group, hasThreshold, type Node, newGroup, newRow } from "./tree";

const modes = [
  ["AND", "all"],
  ["OR", "any"],
  ["NOT OR", "none"],
  ["NOT AND", "not all"],
  ["atleast", "at least"],
  ["exactly", "exactly"],
] as const;

/** These are offered only to a group that was written so. */
const rareModes = [
  ["XOR", "an odd number"],
  ["NOT XOR", "an even number"],
  ["NOT atleast", "fewer than"],
  ["NOT exactly", "other than"],
] as const;

interface Props {
  group: Group;
  onChange: (group: Group) => void;
  /** The outermost group cannot be removed. */
  onRemove?: () => void;
}

export function GroupForm({ group, onChange, onRemove }: Props) {
  const list = useRef<HTMLUListElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const mode = `${group.negated ? "NOT " : ""}${group.operator}`;
  const setMode = (to: string) =>
    onChange({ ...group, negated: to.startsWith("NOT "), operator: to.replace("NOT ", "") });
  const replace = (i: number) => (node: Node) => onChange({ ...group, nodes: group.nodes.with(i, node) });
  const remove = (i: number) => () => {
    onChange({ ...group, nodes: group.nodes.toSpliced(i, 1) });
    addButton.current?.focus();
  };
  const add = (node: Node) => {
    onChange({ ...group, nodes: [...group.nodes, node] });
    setTimeout(() => list.current?.lastElementChild?.querySelector("input")?.focus());
  };

  return (
    <div class="group">
      <div class="row">
        {onRemove ? "Match" : "Users who match"}
        <Select<string>
          label="How many must hold"
          value={mode}
          onChange={setMode}
          choices={[...modes, ...rareModes.filter(([key]) => key === mode)]}
        />
        {hasThreshold(group) && (
          <Input
            label="How many"
            type="number"
            value={group.threshold}
            onChange={(threshold) => onChange({ ...group, threshold })}
          />
        )}
        of these
        {onRemove && <Remove label="Remove group" onClick={onRemove} />}
      </div>
      <ul ref={list}>
        {group.nodes.map((node, i) => (
          <li key={node.key}>
            {node.type === "group" ? (
              <GroupForm group={node} onChange={replace(i)} onRemove={remove(i)} />
            ) : (
              <div class="condition">
                {node.type === "row" ? (
                  <RowForm row={node} onChange={replace(i)} />
                ) : (
                  <code title="Change this one in the text below">{node.text}</code>
                )}
                <Remove label="Remove condition" onClick={remove(i)} />
              </div>
            )}
          </li>
        ))}
      </ul>
      {group.nodes.length === 0 && !onRemove && (
        <p class="muted">Without a condition, the segment holds everyone. Add one to narrow it down.</p>
      )}
      <div class="row">
        <button ref={addButton} type="button" class="add" onClick={() => add(newRow())}>
          Add condition
        </button>
        <button
          type="button"
          class="add"
          onClick={() => add(newGroup(group.operator === "AND" ? "OR" : "AND", [newRow()]))}
        >
          Add group
        </button>
      </div>
    </div>
  );
}
