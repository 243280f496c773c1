/** An element that index.html is known to hold. */
export function find<Found extends HTMLElement = HTMLElement>(selector: string, root: ParentNode = document): Found {
  return root.querySelector<Found>(selector)!;
}

export function fromTemplate(id: string): DocumentFragment {
  return document.importNode(find<HTMLTemplateElement>(`template#${id}`).content, true);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

/** Writes only a change, so that a frame repaints nothing and a screen reader repeats nothing. */
export function update<Key extends "textContent" | "hidden" | "ariaPressed" | "ariaChecked">(
  target: HTMLElement,
  key: Key,
  value: HTMLElement[Key],
): void {
  if (target[key] !== value) target[key] = value;
}

/** A part of the page that follows the table. */
export interface View {
  draw(): void;
}

/** Binds a switch or a toggle button to a value that something else may change too. */
export function bindToggle(button: HTMLElement, get: () => boolean, set: (on: boolean) => void): View {
  const state = button.role === "switch" ? "ariaChecked" : "ariaPressed";
  const draw = (): void => update(button, state, String(get()));
  button.addEventListener("click", () => {
    set(!get());
    draw();
  });
  return { draw };
}
