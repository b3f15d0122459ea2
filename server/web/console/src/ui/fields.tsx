import type { ComponentChildren } from "preact";

/** Each choice is a value and its label, or a text that is both. */
export type Choices<T extends string> = readonly (T | readonly [T, string])[];

interface Control<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function Select<T extends string>({ label, value, onChange, choices }: Control<T> & { choices: Choices<T> }) {
  return (
    <select aria-label={label} value={value} onChange={(e) => onChange(e.currentTarget.value as T)}>
      {choices.map((choice) => {
        const [key, text] = typeof choice === "string" ? [choice, choice] : choice;
        return (
          <option key={key} value={key}>
            {text}
          </option>
        );
      })}
    </select>
  );
}

export function Field({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the children are the control
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function SelectField<T extends string>(props: Control<T> & { choices: Choices<T> }) {
  return (
    <Field label={props.label}>
      <Select {...props} />
    </Field>
  );
}

interface TextProps extends Control<string> {
  type?: "text" | "search" | "password" | "date" | "number";
  placeholder?: string;
  required?: boolean;
}

export function Input({ label, onChange, type = "text", ...rest }: TextProps) {
  return (
    <input
      {...rest}
      type={type as "text"}
      step="any"
      aria-label={label}
      autocomplete="off"
      onInput={(e) => onChange(e.currentTarget.value)}
    />
  );
}

export function TextField(props: TextProps) {
  return (
    <Field label={props.label}>
      <Input {...props} />
    </Field>
  );
}

export function Check({ label, value, onChange }: Control<boolean>) {
  return (
    <label class="check">
      <input type="checkbox" aria-label={label} checked={value} onChange={(e) => onChange(e.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function Form(props: { class: string; onSubmit: () => void; children: ComponentChildren }) {
  const submit = (event: Event) => {
    event.preventDefault();
    props.onSubmit();
  };
  return <form {...props} onSubmit={submit} />;
}

export function Remove({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button type="button" class="quiet remove" aria-label={label} title={label} onClick={onClick}>
      ×
    </button>
  );
}
