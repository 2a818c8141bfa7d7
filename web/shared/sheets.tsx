// Sheets, which slide over a screen, and the line that says what went wrong.
import { Ellipsis, X } from "lucide-preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { Button, Form, InSheet, type Item, Items } from "./controls";
import { closeSheet, news, openSheet, problem, sheets } from "./navigation";
import type { Nodes } from "./types";
import { t } from "./words";

function Problem() {
  if (!problem.value) return null;
  return (
    <div class="problem">
      <p role="alert">{problem.value}</p>
      <Button icon={X} kind="quiet" label={t("dismiss")} />
    </div>
  );
}

function Dialog({ id, top, children }: { id: number; top: boolean; children: Nodes }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }, []);
  const close = () => closeSheet(id);
  const onClick = (event: MouseEvent) => event.target === dialog.current && close();
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the click is on its backdrop, and Escape does the same
    <dialog ref={dialog} hidden={!top} aria-labelledby={`sheet-${id}`} onClose={close} onClick={onClick}>
      <InSheet.Provider value={id}>{children}</InSheet.Provider>
      {top && <Problem />}
    </dialog>
  );
}

export const Overlays = () => (
  <>
    {sheets.value.map(({ id, content }, at, all) => (
      <Dialog key={id} id={id} top={at === all.length - 1}>
        {content}
      </Dialog>
    ))}
    <div aria-live="polite">{!sheets.value.length && <Problem />}</div>
    <div role="status" class="unseen">
      {news}
    </div>
  </>
);

export function Sheet({ title, aside, children }: { title: Nodes; aside?: Nodes; children?: Nodes }) {
  const id = useContext(InSheet);
  return (
    <div class="sheet stack">
      <div class="bar">
        <h2 id={`sheet-${id}`}>{title}</h2>
        {aside}
        <Button icon={X} kind="quiet" label={t("close")} closes />
      </div>
      {children}
    </div>
  );
}

/** A sheet whose contents do not change while it is open. */
export const show = (title: string, content: Nodes) => openSheet(<Sheet title={title}>{content}</Sheet>);

export const showForm = (title: string, submit: (data: FormData) => unknown, fields: Nodes, label?: string) =>
  show(title, <Form {...{ submit, label, children: fields }} />);

/** Asks before something that cannot be undone. */
export const confirmFirst = (question: string, label: string, submit: (data: FormData) => unknown, more?: Nodes) =>
  show(question, <Form {...{ submit, label, kind: "danger", children: more }} />);

export const confirmDelete = (question: string, submit: (data: FormData) => unknown, more?: Nodes) =>
  confirmFirst(question, t("delete"), submit, more);

/** What a screen seldom needs, behind one button. */
export function Menu({ title, items }: { title: string; items: Item[] }) {
  const open = () => show(title, <Items items={items} first={closeSheet} />);
  return <Button icon={Ellipsis} kind="quiet" label={title} onTap={open} />;
}
