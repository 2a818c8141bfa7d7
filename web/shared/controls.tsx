// Buttons, fields and cards.
import { ChevronRight, type LucideIcon } from "lucide-preact";
import { createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { run, useAction } from "./actions";
import { closeSheet } from "./navigation";
import type { Nodes } from "./types";
import { joined, t } from "./words";

/** The id of the sheet that a control is in. */
export const InSheet = createContext(0);
type Parent = { children?: Nodes };

type ButtonProps = Parent & {
  /** Classes: `main` is the one action of a screen, `quiet` has no outline, and `item` is a line of a list. */
  kind?: string | false;
  icon?: LucideIcon;
  /** Its name, where its face does not say it. */
  label?: string;
  pressed?: boolean;
  disabled?: boolean;
  /** Its sheet closes once it has done its work. */
  closes?: boolean;
  onTap?: () => unknown;
};

export function Button({ kind, icon: Icon, label, pressed, disabled, closes, onTap, children }: ButtonProps) {
  const [[act, waiting], sheet] = [useAction(), useContext(InSheet)];
  const onClick = async () => (await act(() => onTap?.())) && closes && closeSheet(sheet);
  const look = joined([kind, children === undefined && "bare", waiting && "waiting"], " ");
  const said = { "aria-label": label, "aria-pressed": pressed, title: children === undefined ? label : undefined };
  return (
    <button type="button" class={look} disabled={disabled} onClick={onClick} {...said}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

type LinkProps = Pick<ButtonProps, "kind" | "icon" | "label" | "children"> & { href: string; apart?: boolean };

/** `apart` opens it in a tab of its own. */
export const Link = ({ kind, icon: Icon, label, href, apart, children }: LinkProps) => (
  <a class={joined(["button", kind], " ")} href={href} aria-label={label} target={apart ? "_blank" : undefined}>
    {Icon && <Icon />}
    {children}
  </a>
);

export type Item = [icon: LucideIcon, text: string, act: string | (() => unknown)] | false | null | undefined;

/** Actions as the lines of a list. One that is a string is a link. */
export function Items({ items, first }: { items: Item[]; first?: () => void }) {
  const line = (item: Item) => {
    if (!item) return null;
    const [icon, text, act] = item;
    const face = [<span key="text">{text}</span>, <ChevronRight key="on" />];
    const shared = { kind: "item", icon, children: face };
    if (typeof act === "string") return <Link key={text} {...shared} href={act} apart={!act.startsWith("#")} />;
    return <Button key={text} {...shared} onTap={() => [first?.(), act()][1]} />;
  };
  return <div class="items">{items.map(line)}</div>;
}

type FormProps = Parent & { submit: (data: FormData) => unknown; label?: string; kind?: string; stays?: boolean };

/** Its sheet closes once it is saved, unless it `stays`. After a refusal, all that was typed is still there. */
export function Form({ submit, label = t("save"), kind = "main", stays, children }: FormProps) {
  const [[act, waiting], sheet] = [useAction(), useContext(InSheet)];
  const onSubmit = async (event: SubmitEvent) => {
    event.preventDefault();
    if ((await act(() => submit(new FormData(event.target as HTMLFormElement)))) && !stays) closeSheet(sheet);
  };
  return (
    <form onSubmit={onSubmit}>
      {children}
      <button type="submit" class={joined([kind, waiting && "waiting"], " ")}>
        {label}
      </button>
    </form>
  );
}

type FieldProps = { label: string; start?: string | number | null } & Record<string, unknown>;

export function Field({ label, start, ...rest }: FieldProps) {
  const Tag = rest.rows ? "textarea" : "input";
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: `Tag` is its control
    <label>
      {label}
      <Tag autocomplete="off" dir="auto" defaultValue={`${start ?? ""}`} {...rest} />
    </label>
  );
}

export const NumberField = (props: FieldProps) => <Field type="number" min={1} {...props} />;
export const numberIn = (data: FormData, name: string) => (data.get(name) ? Number(data.get(name)) : null);
export const textIn = (data: FormData, name: string) => String(data.get(name) ?? "");
export const typed = (event: Event) => (event.target as HTMLInputElement).value;

export type Option<T = unknown> = readonly [value: T, label: string];
export const optionsOf = <T,>(kind: string, values: T[]) =>
  values.map((each): Option<T> => [each, t(`${kind}.${each}`)]);
type SelectProps = { label: Nodes; options: Option[]; chosen?: unknown; name?: string; disabled?: boolean };

export function Select({ label, options, chosen, pick, ...rest }: SelectProps & { pick?: (value: string) => unknown }) {
  const option = ([value, text]: Option) => (
    <option key={value} value={`${value}`} selected={`${value}` === `${chosen}`}>
      {text}
    </option>
  );
  return (
    <label>
      <span>{label}</span>
      <select onChange={(event) => pick && run(() => pick(typed(event)))} {...rest}>
        {options.map(option)}
      </select>
    </label>
  );
}

type TickProps = {
  label: Nodes;
  name?: string;
  value?: string | number;
  on?: boolean;
  flip?: (on: boolean) => unknown;
};

export const Tick = ({ label, on, flip, ...rest }: TickProps) => (
  <label class="tick">
    <input type="checkbox" defaultChecked={on} onChange={(e) => run(() => flip?.(e.currentTarget.checked))} {...rest} />
    {label}
  </label>
);

type ChoicesProps<T> = {
  legend: string;
  values: T[];
  chosen?: T;
  face: (value: T) => Nodes;
  pick: (value: T) => unknown;
  /** `tabs` hides the legend. */
  kind?: string;
  closes?: boolean;
};

/** Buttons of which one is chosen. */
export const Choices = <T,>({ legend, values, chosen, face, pick, kind = "choices", closes }: ChoicesProps<T>) => (
  <fieldset>
    <legend class={kind.includes("tabs") ? "unseen" : undefined}>{legend}</legend>
    <div class={kind}>
      {values.map((value) => (
        <Button key={value} pressed={value === chosen} closes={closes} onTap={() => pick(value)}>
          {face(value)}
        </Button>
      ))}
    </div>
  </fieldset>
);

export const Card = ({ title, kind, aside, children }: Parent & { title?: Nodes; kind?: string; aside?: Nodes }) => (
  <section class={joined(["card", kind], " ")}>
    {title && (
      <div class="row ends">
        <h2>{title}</h2>
        {aside}
      </div>
    )}
    {children}
  </section>
);

export const Fold = ({ title, children, ...rest }: Parent & { title: Nodes } & JSX.IntrinsicElements["details"]) => (
  <details {...rest}>
    <summary>{title}</summary>
    <div class="stack">{children}</div>
  </details>
);

export const Note = ({ children }: Parent) => <p class="faint">{children}</p>;
export const Warning = ({ children }: Parent) => (
  <p class="warning" role="alert">
    {children}
  </p>
);

/** A text to pass on, which one tap selects: over plain HTTP a page has no clipboard. */
export const ToCopy = ({ label, text }: { label: string; text: string }) => (
  <Field label={label} readOnly value={text} onFocus={(event: Event) => (event.target as HTMLInputElement).select()} />
);

/** A question, with buttons as its answers. */
export const Ask = ({ question, children }: Parent & { question: string }) => (
  <fieldset>
    <legend>{question}</legend>
    <div class="row even">{children}</div>
  </fieldset>
);
