// Calls to the service. Whatever goes wrong becomes an error with a sentence for the user.

// With a scope, a value keeps its digest token from one scan to the next.
const SCOPE = "playground";

export async function scan({ text, profile, language, style, key, trial }, signal) {
  const fields = { text, profile, language, trial };
  const found = await post("playground/inspect", fields, key, signal);
  const route = trial ? "playground/protect" : "v1/protect";
  const masked = await post(route, { ...fields, style: style || null, scope: SCOPE }, key, signal)
    .catch((error) => {
      if (error.code !== "blocked") throw error;
      return { blocked: error.message }; // the profile at work, and no fault
    });
  return { text, found, masked };
}

export function restore(text, vault, { profile, key }, signal) {
  return post("v1/restore", { text, vault, profile, scope: SCOPE }, key, signal);
}

export async function read(file, { key }, signal) {
  const url = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error("The file cannot be opened."));
    reader.readAsDataURL(file);
  });
  const data = url.slice(url.indexOf(",") + 1);
  return post("playground/read", { name: file.name, type: file.type, data }, key, signal);
}

function post(...request) {
  return new Promise((resolve, reject) => {
    const silence = new Error("The server has not answered in time.");
    const timer = setTimeout(() => reject(silence), Number(document.body.dataset.patience));
    send(...request).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

async function send(route, fields, key, signal) {
  const reply = await fetch(route, {
    method: "POST",
    headers: authorization(key),
    credentials: "omit", // or the browser asks for a password itself
    body: JSON.stringify(fields),
    signal,
  }).catch(() => {
    throw new Error("The server cannot be reached. Check that it is running.");
  });
  const body = await reply.json().catch(() => null);
  if (reply.ok && body) return body;
  const error = new Error(explain(reply.status, body));
  throw Object.assign(error, { status: reply.status, code: body?.code });
}

function authorization(key) {
  try {
    return new Headers(key ? { Authorization: `Bearer ${key}` } : {});
  } catch {
    throw new Error("The API key holds a character that cannot be sent.");
  }
}

// A proxy in front of the service answers with a page, or with JSON of its own.
function explain(status, body) {
  const sentence = body?.code && typeof body.error === "string" ? `${body.error}.` : "";
  if (status === 401) return "The API key is missing or wrong. Enter it at the top of the page.";
  if (body?.code === "vault_invalid") return "The server has restarted since the scan, so scan again.";
  if (status === 413) return `The text is too large. ${sentence || "Try a shorter one."}`;
  return sentence || `The service did not answer. Something in front of it replied with HTTP ${status}.`;
}
