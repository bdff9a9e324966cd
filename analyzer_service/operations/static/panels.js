// Draws the page from its state.
import { byId, count, element, fill, number, setText } from "./dom.js";
import { drawFindings } from "./findings.js";
import { drawTuning } from "./tuning.js";

const WITHHELD = "[content withheld: PII scan unavailable]";
const CAUSES = {
  overloaded: "the server is too busy",
  too_large: "time ran out",
  unavailable: "a recognizer failed",
  media: "it holds a file or a picture",
};
let drawn = {};

export function draw(state) {
  drawBar(state);
  drawTuning(state);
  byId("key-field").hidden = !state.needsKey;
  byId("insert").disabled = !state.scan.result?.masked.text;
  // Drawing these again would lose their scroll position and what the user has opened.
  if (state.scan !== drawn.scan) drawScan(state);
  if (state.restore !== drawn.restore) drawRestore(state);
  drawn = { ...state };
}

// The bar stays on screen, so it holds whatever must not be missed.
function drawBar({ scan, restore, file }) {
  const error = file.error ?? scan.error ?? restore.error;
  const unread = file.result?.unread.join("; ");
  const warning = (unread && `Not all of the file was read. ${unread}`) || (scan.result && warningOf(scan.result));
  setText("problem", error?.message ?? warning ?? "");
  setText("status", error || warning ? "" : file.busy ? "Reading the file…" : statusOf(scan));
  byId("retry").hidden = !error && !(scan.result && unscannedCauses(scan.result).length);
  byId("bar").className = error ? "failed" : warning ? "warning" : scan.busy ? "busy" : "";
}

function statusOf({ busy, result }) {
  if (busy) return "Scanning…";
  if (!result) return "Type or paste a text.";
  const { spans } = result.found;
  const masked = spans.filter((span) => span.reported).length;
  if (!spans.length) return "Nothing was found.";
  return `${count(masked, "value")} masked, ${number(spans.length - masked)} left readable.`;
}

function unscannedCauses({ found, masked }) {
  return [...new Set([...found.unscanned, ...(masked.unscanned ?? []).map(({ cause }) => cause)])];
}

function warningOf(result) {
  if (result.masked.blocked) return result.masked.blocked;
  if (result.found.observes) return `The profile ${result.found.profile} only observes: it masks nothing.`;
  const causes = unscannedCauses(result).map((cause) => CAUSES[cause] ?? cause);
  if (!causes.length) return null;
  const effect = result.masked.text.includes(WITHHELD)
    ? "That part is withheld from the model."
    : "Personal data in that part may be missed.";
  return `Some of the text was not scanned, because ${causes.join(" and ")}. ${effect}`;
}

function drawScan({ scan, input }) {
  const { text = "", blocked, foreign_tokens: foreign } = scan.result?.masked ?? {};
  drawPlaceholder("highlighted", scan, "Scanning…");
  drawPlaceholder("masked", scan, "Scanning…", blocked && "Nothing: the request is blocked.");
  const { observes, profile = input.profile, sensitive = [] } = scan.result?.found ?? {};
  setText("masked-values-title", observes ? "Found, and not masked" : blocked ? "Found in the blocked request" : "Masked");
  drawFindings(scan.result);
  setText("masked", text);
  drawNotices("masked-notices", [
    foreign && `Your text already holds ${count(foreign, "token")}, which restoring leaves as typed.`,
    sensitive.length && `The text reveals a special category, which is not masked: ${sensitive.join(", ")}.`,
    profile !== input.profile && `Your key belongs to a team, whose profile is ${profile}.`,
  ]);
}

function drawRestore({ input, answered, restore }) {
  const { text = "", unknown_tokens: unknown, repaired_tokens: repaired } = restore.result ?? {};
  const hasChanged = Object.keys(input).some((id) => id !== "key" && input[id] !== answered[id]);
  drawPlaceholder("restored", restore, "Restoring…");
  setText("restored", text);
  drawNotices("restored-notices", [
    restore.result && hasChanged &&
      "The text or the options changed after this answer was written, so its tokens may now stand for other values.",
    unknown && `${count(unknown, "unknown token")} could not be restored. The masked text has no such token.`,
    repaired && `${count(repaired, "altered token")} could still be restored.`,
  ]);
}

// What a pane shows while it is empty.
function drawPlaceholder(id, { busy, error }, whileBusy, otherwise = "") {
  byId(id).ariaBusy = Boolean(busy);
  byId(id).dataset.placeholder = busy ? whileBusy : error ? "No result." : otherwise;
}

function drawNotices(id, notices) {
  fill(id, notices.filter(Boolean).map((notice) => element("p", {}, notice)));
}
