// A user's text only ever becomes text nodes.
const byId = (id) => document.getElementById(id);
const HUES = { PERSON: 45, LOCATION: 140, EMAIL_ADDRESS: 205, PHONE_NUMBER: 265, UNSCANNED: 0 };
const MOST_ROWS = 500;
let vault = null;
let pause;
let newestScan = 0;

function element(tag, ...children) {
  const node = document.createElement(tag);
  for (const child of children) node.append(child);
  return node;
}

const row = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));

function fill(id, nodes) {
  const fragment = new DocumentFragment();
  for (const node of nodes) fragment.append(node);
  byId(id).replaceChildren(fragment);
}

function mark(text, span) {
  const node = element("mark", text);
  node.title = `${span.type} ${span.score.toFixed(2)}`;
  node.style.setProperty("--hue", HUES[span.type] ?? 330);
  node.classList.toggle("below", !span.reported);
  return node;
}

async function post(route, fields) {
  const key = byId("key").value;
  const reply = await fetch(route, {
    method: "POST",
    headers: key ? { Authorization: `Bearer ${key}` } : {},
    credentials: "omit", // or the browser asks for a password itself
    body: JSON.stringify({ language: byId("language").value, ...fields }),
  });
  if (reply.status === 401) byId("key-field").hidden = false;
  const body = await reply.json();
  if (!reply.ok) throw new Error(body.error);
  return body;
}

function showingProblems(action) {
  return async () => {
    try {
      await action();
      byId("problem").hidden = true;
    } catch (error) {
      Object.assign(byId("problem"), { textContent: error.message, hidden: false });
    }
  };
}

function showSpans(text, spans) {
  const pieces = spans.flatMap((span, index) => [
    text.slice(spans[index - 1]?.end ?? 0, span.start),
    mark(text.slice(span.start, span.end), span),
  ]);
  fill("highlighted", [...pieces, text.slice(spans.at(-1)?.end ?? 0)]);

  const byType = spans.toSorted((a, b) => a.type.localeCompare(b.type));
  const rows = byType.slice(0, MOST_ROWS).map((span) => {
    const value = text.slice(span.start, span.end).slice(0, 80);
    const outcome = span.reported ? "masked" : "below its floor";
    return row(mark(span.type, span), value, span.score.toFixed(2), span.floor.toFixed(2), outcome);
  });
  if (spans.length > MOST_ROWS) rows.push(row(`and ${spans.length - MOST_ROWS} more`));
  fill("spans", spans.length ? rows : [row("Nothing found")]);
}

function verdict(column) {
  if (column.masked_as) return `masked as ${column.masked_as}`;
  return column.preserved ? "numbers, left alone" : "read as text";
}

function showColumns(tables) {
  byId("tables").hidden = !tables.length;
  fill("columns", tables.flatMap((columns, table) =>
    columns.map((column, index) => row(table + 1, column.header || `no. ${index + 1}`, verdict(column)))));
}

const inspect = showingProblems(async () => {
  const text = byId("text").value;
  const scan = ++newestScan;
  const { spans, tables } = await post("playground/inspect", { text });
  if (scan !== newestScan) return;
  showSpans(text, spans);
  showColumns(tables);
});

byId("mask").onclick = showingProblems(async () => {
  const reply = await post("v1/protect", { text: byId("text").value, style: byId("style").value });
  vault = reply.vault;
  byId("masked").value = reply.text;
  byId("restore").disabled = false;
  byId("restored").hidden = true;
});

byId("restore").onclick = showingProblems(async () => {
  const reply = await post("v1/restore", { text: byId("masked").value, vault });
  Object.assign(byId("restored"), { textContent: reply.text, hidden: false });
});

for (const id of ["text", "language", "key"]) {
  byId(id).oninput = () => {
    clearTimeout(pause);
    pause = setTimeout(inspect, 200);
  };
}
inspect();
