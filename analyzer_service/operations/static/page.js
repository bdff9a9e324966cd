// The page's state, and what changes it. Every panel is drawn from this state alone.
import { read, restore, scan } from "./api.js";
import { byId } from "./dom.js";
import { draw } from "./panels.js";
import { withLine } from "./tuning.js";

const TYPING_PAUSE_MS = 250;
const TOKEN = /[A-Z_]+_\d+|:[\da-f]{12}/gi;
const FIELDS = ["text", "profile", "language", "style", "key"];

// `scan`, `restore` and `file` are each {}, {busy}, {result} or {error}.
const state = {
  input: {}, // the text, the options and the lines on trial
  scan: {}, // of that input
  answer: "",
  answered: {}, // the input at the time when the answer was written
  restore: {}, // of that answer, with the vault of that scan
  file: {}, // that was last opened
  choice: null, // a finding that was tapped, or a selection
  needsKey: false,
};
const running = {};

function update(changes) {
  Object.assign(state, changes);
  draw(state);
}

// Drops the task's last result at once, and cancels its last request. Says whether it succeeded.
async function run(task, request, pause) {
  running[task]?.abort();
  const { signal } = (running[task] = new AbortController());
  update({ [task]: request ? { busy: true } : {} });
  if (!request) return false;
  await new Promise((resolve) => setTimeout(resolve, pause));
  if (signal.aborted) return false;
  const outcome = await request(signal).then((result) => ({ result }), (error) => ({ error }));
  if (signal.aborted) return false;
  update({ [task]: outcome, needsKey: state.needsKey || outcome.error?.status === 401 });
  return Boolean(outcome.result);
}

async function startScan(pause = 0) {
  const { input } = state;
  const scanning = run("scan", input.text && ((signal) => scan(input, signal)), pause);
  startRestore(); // drops what was restored with the last vault
  if (await scanning) startRestore();
}

function startRestore(pause = 0) {
  const { input, answer } = state;
  const vault = state.scan.result?.masked.vault;
  run("restore", answer && vault && ((signal) => restore(answer, vault, input, signal)), pause);
}

function readInput(trial = state.input.trial) {
  state.input = { ...Object.fromEntries(FIELDS.map((id) => [id, byId(id).value])), trial: trial || undefined };
  state.choice = null;
}

// An answer is as old as its oldest token.
function readAnswer() {
  const answer = byId("answer").value;
  const keepsAToken = state.answer.match(TOKEN)?.some((token) => answer.includes(token));
  Object.assign(state, { answer, answered: keepsAToken ? state.answered : state.input });
}

async function openFile(file) {
  if (!file || !(await run("file", (signal) => read(file, state.input, signal), 0))) return;
  byId("text").value = state.file.result.text;
  readInput();
  startScan();
}

function choose(selected, finding) {
  const value = selected.trim();
  if (value || finding) update({ choice: value && value !== finding?.value ? { value } : finding });
}

function tryLines(trial) {
  readInput(trial);
  startScan();
}

for (const id of FIELDS) {
  byId(id).oninput = () => {
    if (id === "text") run("file");
    readInput();
    startScan(TYPING_PAUSE_MS);
  };
}

byId("answer").oninput = () => {
  readAnswer();
  startRestore(TYPING_PAUSE_MS);
};

byId("insert").onclick = () => {
  const { selectionEnd } = byId("answer");
  byId("answer").setRangeText(state.scan.result.masked.text, selectionEnd, selectionEnd, "end");
  readAnswer();
  startRestore();
};

byId("retry").onclick = () => {
  run("file");
  startScan();
};

byId("highlighted").onclick = ({ target }) => choose(String(getSelection()), target.span);
// A selection by touch or keyboard ends in no click.
document.onselectionchange = () => {
  if (byId("highlighted").contains(getSelection().anchorNode)) choose(String(getSelection()));
};
byId("text").onselect = ({ target }) => choose(target.value.slice(target.selectionStart, target.selectionEnd));
byId("deny").onclick = () => tryLines(withLine(state.input.trial, state.choice.value, byId("deny-type").value || "CONFIDENTIAL"));
byId("allow").onclick = () => tryLines(withLine(state.input.trial, state.choice.value));
byId("forget").onclick = () => tryLines(null);

byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => openFile(target.files[0]).then(() => (target.value = ""));
document.ondragover = document.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (event.type === "drop") openFile(event.dataTransfer.files[0]);
};

// After Back, the browser refills the fields once this script has run, but before this event.
window.onpageshow = ({ persisted }) => {
  readInput();
  if (!persisted) readAnswer();
  startScan();
};
