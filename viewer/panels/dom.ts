// Building the document. Users' text reaches it only as text nodes.
import { ACTIONS, type Action, type ActionName, isEnabled } from "../actions";
import type { App } from "../app";

type Child = Node | string | false | undefined;

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(
  className: string,
  press: (event: MouseEvent) => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = make("button", className, ...children);
  element.onclick = press;
  return element;
}

export function dot(colour: string): HTMLElement {
  const element = make("i", "dot");
  element.style.background = colour;
  return element;
}

export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const keys = new WeakMap<Element, string>();

/** Builds an element's contents again only if `key` differs, so that a press or a selection in it survives. */
export function fill(element: Element, key: unknown, build: () => Child[]): void {
  const text = JSON.stringify([key]);
  if (keys.get(element) === text) return;
  keys.set(element, text);
  element.replaceChildren(...build().filter((child) => child !== false && child !== undefined));
}

export function keyName(key: string): string {
  return { " ": "Space", ArrowLeft: "←", ArrowRight: "→" }[key] ?? key;
}

/** Makes each button with a `data-action` do and show that action. Returns what keeps them up to date. */
export function bindActions(app: App): () => void {
  const bound = [...document.querySelectorAll<HTMLButtonElement>("button[data-action]")].map(
    (element) => {
      const action: Action = ACTIONS[element.dataset.action as ActionName];
      if (element.childElementCount === 0) element.textContent ||= action.label;
      element.ariaLabel = action.label;
      element.title = `${action.help} (${keyName(action.key)})`;
      element.onclick = () => action.run(app);
      return { element, action };
    },
  );
  return () => {
    for (const { element, action } of bound) {
      element.disabled = !isEnabled(action, app);
      if (action.isOn) element.ariaPressed = String(action.isOn(app));
    }
  };
}
