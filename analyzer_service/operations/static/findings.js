// Draws what a scan found: in the text, by column, and by type.
import { byId, count, element, fill, hint, number, table } from "./dom.js";

const HUES = { PERSON: 45, LOCATION: 140, DATE_TIME: 175, EMAIL_ADDRESS: 205, PHONE_NUMBER: 265, UNSCANNED: 0 };
const OTHER_HUE = 330;
const MOST_VALUES = 50; // of each type
const MOST_OPEN_VALUES = 5; // a longer list starts closed
const LONGEST_VALUE = 80;
const NO_RESULT = { text: "", found: { spans: [], tables: [], off_types: [], optional_types: [] } };
const opened = new Map(); // what the user has opened or closed, which outlasts a new scan

export function drawFindings({ text, found } = NO_RESULT) {
  const spans = found.spans.map((span) => ({ ...span, value: text.slice(span.start, span.end) }));
  const readable = spans.filter((span) => !span.reported);
  const tables = found.tables.filter((columns) => columns.length);
  const off = found.off_types.join(", ");

  fill("highlighted", text ? highlighted(text, spans) : []);
  drawPanel("columns", tables.map((columns, position) => columnsTable(columns, position, tables, found)));
  drawPanel("masked-values", byType(spans.filter((span) => span.reported), false));
  drawPanel("readable-values", [
    ...byType(readable, readable.length <= MOST_OPEN_VALUES),
    ...(off ? [hint(`This profile never masks ${off}, so such values are not listed.`)] : []),
    ...(found.optional_types.length ? [optionalTypes(found.optional_types)] : []),
  ]);
  byId("scores-hint").hidden = !spans.length;
}

function optionalTypes(types) {
  const title = element("summary", { className: "hint" }, `${count(types.length, "more type")} can be turned on`);
  return element("details", {}, title, hint(types.join(", ")));
}

function drawPanel(id, nodes) {
  fill(id, nodes);
  byId(`${id}-panel`).hidden = !nodes.length;
}

function mark(text, { type, reported }) {
  const node = element("mark", { className: reported ? "" : "readable" }, text);
  node.style.setProperty("--hue", HUES[type] ?? OTHER_HUE);
  return node;
}

function* highlighted(text, spans) {
  let position = 0;
  for (const span of spans) {
    yield text.slice(position, span.start);
    yield Object.assign(mark(span.value, span), { title: `${span.type}. ${span.reason}`, span });
    position = span.end;
  }
  yield text.slice(position);
}

function columnsTable(columns, position, tables, found) {
  const rows = columns.map((column, index) => [column.header || `Column ${index + 1}`, verdict(column, found)]);
  return table([tables.length > 1 ? `Column of table ${position + 1}` : "Column", "How it is read"], rows);
}

function verdict({ masked_as: type, preserved }, found) {
  if (type) return element("span", {}, "Every cell counts as ", mark(type, { type, reported: true }));
  if (!preserved) return "Scanned like any text";
  return found.has_own_rules ? "Numbers, masked only by your terms and patterns" : "Numbers, left readable";
}

// One line for each type, so that a long list of one type cannot hide another.
function byType(spans, open) {
  const groups = [...Map.groupBy(spans, (span) => span.type)];
  groups.sort(([a], [b]) => a.localeCompare(b));
  return groups.map(([type, ofType]) => {
    const key = `${ofType[0].reported} ${type}`;
    const line = element("details", { open: opened.get(key) ?? open }, summary(ofType), valueList(ofType));
    line.firstChild.onclick = () => void opened.set(key, !line.open);
    return line;
  });
}

function summary(spans) {
  const values = [...new Set(spans.map((span) => span.value))].slice(0, MOST_VALUES);
  const preview = element("span", { className: "hint", ariaHidden: true }, values.map(shortened).join(" · "));
  return element("summary", {}, mark(spans[0].type, spans[0]), ` ${number(spans.length)} `, preview);
}

function valueList(spans) {
  const distinct = [...Map.groupBy(spans, (span) => `${span.reason}\n${span.value}`).values()];
  const items = distinct.slice(0, MOST_VALUES).map(valueItem);
  const rest = distinct.length - items.length;
  if (rest) items.push(element("li", {}, hint(`and ${count(rest, "more value")}`)));
  return element("ul", { tabIndex: 0 }, ...items);
}

function valueItem(repeats) {
  const times = repeats.length > 1 ? ` (${count(repeats.length, "time")})` : "";
  return element("li", {}, shortened(repeats[0].value) + times, hint(explained(repeats[0])));
}

export function explained({ type, reason, score, floor }) {
  const scores = type === "UNSCANNED" ? "" : ` Score ${twoDigits(score)}, needed ${twoDigits(floor)}.`;
  return `${reason}.${scores}`;
}

export const shortened = (value) => (value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}…` : value);

// Rounded down, or a score that is just too low would look like the one needed.
const twoDigits = (score) => (Math.floor(score * 100 + 1e-6) / 100).toFixed(2);
