// The page's state, and what changes it. Every panel is drawn from this state alone.
import { restore, scan } from "./api.js";
import { byId } from "./dom.js";
import { draw } from "./panels.js";

const TYPING_PAUSE_MS = 250;
const FIELDS = ["text", "profile", "language", "style", "key"];

// `scan` and `restore` are each {}, {busy}, {result} or {error}.
const state = {
  input: {}, // the text and the options
  scan: {}, // of that input
  answer: "",
  answered: {}, // the input at the time when the answer was written
  restore: {}, // of that answer, with the vault of that scan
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

function readInput() {
  state.input = Object.fromEntries(FIELDS.map((id) => [id, byId(id).value]));
}

function readAnswer() {
  Object.assign(state, { answer: byId("answer").value, answered: state.input });
}

for (const id of FIELDS) {
  byId(id).oninput = () => {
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

byId("retry").onclick = () => startScan();

// After Back, the browser refills the fields once this script has run, but before this event.
window.onpageshow = ({ persisted }) => {
  readInput();
  if (!persisted) readAnswer();
  startScan();
};
