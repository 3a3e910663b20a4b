/** Controls that edit the puzzle. A value that is refused stays in its field, with the cause beside it. */

import { make } from "./dom";
import type { Editor } from "./editor";
import type { Edit } from "./protocol";
import { sentences } from "./words";

export class Field {
  private readonly note = make("span", { className: "refusal", role: "alert" });
  /** What the puzzle last said, and of which piece or puzzle. */
  private shown = { value: "", owner: "" };

  constructor(
    private readonly editor: Editor,
    readonly input: HTMLInputElement,
    edit: (value: string) => Edit,
  ) {
    input.parentElement?.after(this.note);
    const commit = (): void => {
      this.refuse("");
      if (!input.validity.valid) return this.refuse(input.validationMessage);
      if (input.value === this.shown.value) return;
      const [typed, { owner }] = [input.value, this.shown];
      void editor.attempt(edit(typed)).then((cause) => {
        if (owner !== this.shown.owner || typed !== input.value) return;
        if (cause) this.refuse(sentences(cause));
        else this.shown.value = typed;
      });
    };
    input.onchange = commit;
    input.onkeydown = (event): void => {
      if (event.key !== "Escape") return;
      input.value = this.shown.value;
      this.refuse("");
    };
  }

  /** What the visitor has typed is overwritten only if the field now stands for something else, or was left alone. */
  show(value: string, subject: number | string = ""): void {
    const owner = `${this.editor.work.lineage} ${subject}`;
    const isTyping = document.activeElement === this.input && this.input.value !== this.shown.value;
    const isSame = owner === this.shown.owner && (isTyping || value === this.shown.value);
    this.shown = { value, owner };
    if (isSame) return;
    this.input.value = value;
    this.refuse("");
  }

  private refuse(cause: string): void {
    this.input.setCustomValidity(cause);
    this.input.ariaInvalid = String(cause !== "");
    this.note.textContent = cause;
  }
}

/** The label and the cause of a value that was refused. While there is one, the puzzle is not what the page shows. */
export function refusal(): string | undefined {
  const fields = [...document.querySelectorAll<HTMLInputElement>("input[aria-invalid=true]")];
  const field = fields.find((own) => !own.closest("#drawing [hidden], #drawing[hidden]"));
  return field && `${field.labels?.[0]?.textContent.trim() ?? ""}: ${field.validationMessage}`;
}
