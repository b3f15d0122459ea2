import { useLayoutEffect, useState } from "preact/hooks";
import { useQuery } from "../api/query";
import { type Group, newGroup, parse, print } from "./tree";
import { pause } from "./Waterfall";

/**
 * Keeps a tree in step with a text. Text that the tree printed is not parsed
 * again, so that unfinished rows and the focus stay where they are.
 */
export function useTree(text: string, setText: (text: string) => void) {
  const [built, setBuilt] = useState({ text: "", tree: newGroup("AND", []) });
  const behind = built.text !== text;
  const parsed = useQuery(
    behind ? text : undefined,
    async (signal) => ({ text, tree: await parse(text, signal) }),
    pause,
  );
  useLayoutEffect(() => parsed.data && setBuilt(parsed.data), [parsed.data]);

  const setTree = (tree: Group) => {
    const printed = print(tree);
    // A row that is only begun must not cost the text its layout or its comments.
    const next = printed === print(built.tree) ? text : printed;
    setBuilt({ text: next, tree });
    setText(next);
  };
  return { tree: built.tree, setTree, behind, reparse: parsed.reload };
}
