import type { Json } from "../../../generator/model/types.ts";
import { plainValueOf } from "../../../generator/model/values.ts";
import { make } from "../view/dom.ts";
import { editorOf, type Editor } from "./fields.ts";
import type { Order, Outcome, Subject } from "./talk.ts";

type Fields = Order["value"];

/** The form of one state, record or message. */
export class Form {
  readonly element: HTMLElement;
  private readonly subject: Subject;
  private readonly holder = make("div", "");
  private editor: Editor | undefined;
  /** What the inputs held before they were edited, and what the device has now. */
  private drawn: Fields = {};
  private latest: Json | undefined;
  private isEdited = false;

  constructor(subject: Subject, obey: (order: Order) => Promise<Outcome>) {
    const { type, ...named } = (this.subject = subject);
    const isMessage = subject.kind === "message";
    const submit = make("button", "main", isMessage ? "Send" : "Apply");
    const revert = Object.assign(make("button", "", "Revert"), { type: "button", hidden: isMessage });
    const outcome = make("output", "");
    const form = make("form", "", this.holder, make("div", "inline", submit, revert), outcome);
    const note = isMessage ? `from ${subject.from}` : subject.kind;
    form.ariaLabel = `${subject.name} ${note}`;
    this.element = make("details", "card", make("summary", "", subject.name, " ", make("small", "", note)), form);
    this.element.toggleAttribute("open", !isMessage);
    if (isMessage) this.show(plainValueOf(type));
    else this.holder.append("The device has not sent it.");

    form.oninput = () => {
      this.isEdited = true;
      outcome.value = "";
    };
    revert.onclick = () => {
      this.draw();
      outcome.value = "";
    };
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (!this.editor || submit.ariaBusy) return;
      // Only what was edited, so that it undoes nothing that a page has changed meanwhile.
      const value = Object.entries(this.editor.read() as Fields).filter(
        ([name, field]) => isMessage || JSON.stringify(field) !== JSON.stringify(this.drawn[name]),
      );
      submit.ariaBusy = "true";
      const { text, isError } = await obey({ subject: named, value: Object.fromEntries(value) });
      submit.ariaBusy = null;
      outcome.value = text;
      outcome.classList.toggle("error", isError);
      if (!isError && !isMessage) this.draw();
    };
  }

  /** Follows the device, except while the user edits. */
  show(value: Json): void {
    this.latest = value;
    if (!this.isEdited) this.draw();
  }

  private draw(): void {
    if (this.latest === undefined) return;
    const { holder } = this;
    const focused = holder.contains(document.activeElement) && document.activeElement!.ariaLabel;
    this.isEdited = false;
    this.editor = editorOf(this.subject.type, this.latest, "");
    this.drawn = this.editor.read() as Fields;
    holder.replaceChildren(this.editor.element);
    if (focused) holder.querySelector<HTMLElement>(`[aria-label="${CSS.escape(focused)}"]`)?.focus();
  }
}
