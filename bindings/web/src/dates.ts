/** Choosing the cells that stay uncovered, one from each set of labels: on a calendar, the date. */

import { block, make } from "./dom";
import type { Editor } from "./editor";

/** The labels of today's month, day and weekday. */
export function today(): string[] {
  const formats: Intl.DateTimeFormatOptions[] = [
    { month: "short" },
    { day: "numeric" },
    { weekday: "short" },
  ];
  return formats.map((format) => new Date().toLocaleDateString("en-US", format));
}

export function setUpDates(editor: Editor): void {
  const leave = (value: string[]): void => void editor.edit({ action: "setKey", key: "leave", value });
  let shown = "";
  editor.on(["view"], () => {
    const { choices = [], leave: left = [] } = editor.view.drawing ?? {};
    const row = block("choices");
    row.hidden = choices.length === 0;
    if (shown !== JSON.stringify(choices)) {
      shown = JSON.stringify(choices);
      const lists = choices.map((labels) =>
        make(
          "select",
          {
            ariaLabel: `Leave one of ${labels[0] ?? ""} to ${labels.at(-1) ?? ""} uncovered`,
            onchange: () => leave(lists.map((list) => list.value).filter(Boolean)),
          },
          ...labels.map((label) => new Option(label, label)),
        ),
      );
      const ofToday = (): string[] => today().filter((label) => choices.flat().includes(label));
      const reset = make("button", { onclick: () => leave(ofToday()) }, "Today");
      row.replaceChildren(...lists, choices.length > 1 && ofToday().length === choices.length ? reset : "");
    }
    row.querySelectorAll("select").forEach((list, index) => {
      list.value = left.find((label) => choices[index]?.includes(label)) ?? "";
    });
  });
}
