import { call } from "../api/client";
import type { Kind, NameInfo } from "../api/messages";
import { kindNames, quantity } from "../words";
import { Combobox } from "./Combobox";

interface Props {
  label: string;
  value: string;
  kinds?: Kind[];
  placeholder?: string;
  onPick: (info: NameInfo) => void;
}

const describe = ({ kind, users }: NameInfo) =>
  kind === "KIND_SAVED_SEGMENT" ? "Saved segment" : `${kindNames[kind]} · ${quantity(users, "user")}`;

export function NamePicker({ kinds, placeholder = "Choose…", ...rest }: Props) {
  const find = async (text: string, signal: AbortSignal) => {
    const { names } = await call("find-names", { text, kinds }, signal);
    return names.map(({ info }) => ({ text: info.name, detail: describe(info), item: info }));
  };
  return <Combobox {...rest} placeholder={placeholder} find={find} />;
}
