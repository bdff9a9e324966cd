// What the user has selected, and the lines for the policy file that are on trial.
import { byId, setText } from "./dom.js";
import { explained, shortened } from "./findings.js";

// A value is in one list only, so the last choice counts.
export function withLine(trial, value, type) {
  const without = (values) => values.filter((other) => other !== value);
  const deny = Object.entries(trial?.deny ?? {}).map(([name, values]) => [name, without(values)]);
  const lines = { deny: Object.fromEntries(deny.filter(([, values]) => values.length)), allow: without(trial?.allow ?? []) };
  (type ? (lines.deny[type] ??= []) : lines.allow).push(value);
  return lines;
}

export function drawTuning({ choice, input, scan }) {
  byId("choice").hidden = !choice;
  if (choice) {
    setText("choice-value", shortened(choice.value));
    setText("choice-details", choice.type ? `${choice.type}. ${explained(choice)}` : "Your selection.");
    byId("deny-fields").hidden = Boolean(choice.reported);
    byId("allow").hidden = !choice.reported;
  }
  byId("trial").hidden = !input.trial;
  if (input.trial && scan.result) setText("lines", yaml(input.trial, scan.result.found));
}

// A JSON string is a YAML string too.
function yaml({ deny, allow }, { profile, is_built_in: isBuiltIn }) {
  const list = (values) => `[${values.map((value) => JSON.stringify(value)).join(", ")}]`;
  const denied = Object.entries(deny).map(([type, values]) => `      ${type}: ${list(values)}`);
  return [
    "profiles:",
    ...(isBuiltIn ? ["  mine:", `    extends: ${profile}`] : [`  ${profile}: # add these to what it has`]),
    ...(denied.length ? ["    deny:", ...denied] : []),
    ...(allow.length ? [`    allow: ${list(allow)}`] : []),
  ].join("\n");
}
