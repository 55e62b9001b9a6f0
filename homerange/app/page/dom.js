// Building the page. Text always goes in as text, and never as markup.
export const byId = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

// Replace an element's children, and keep the keyboard's place among them.
export function refill(element, children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  element.replaceChildren(fragment);
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

// Whether `value` differs from what the element was last drawn from.
export function outdated(element, value) {
  const [before, now] = [element.drawnFrom, JSON.stringify(value)];
  element.drawnFrom = now;
  return before !== now;
}

export const number = (value) => value.toLocaleString("en");
export const counted = (value, one, many = `${one}s`) =>
  `${number(value)} ${value === 1 ? one : many}`;
