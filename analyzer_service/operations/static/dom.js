// A user's text only ever becomes text nodes.
export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// One by one, since a long text has more pieces than a call takes arguments.
export function fill(id, nodes) {
  const fragment = new DocumentFragment();
  for (const node of nodes) fragment.append(node);
  byId(id).replaceChildren(fragment);
}

// A screen reader reads out a live region whenever it is written to.
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function table(headers, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return element("table", {}, element("thead", {}, row("th", headers)), body);
}

export const hint = (text) => element("p", { className: "hint" }, text);

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
