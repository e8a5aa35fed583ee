// The marking app. A decision is a row of review.csv, and a save is a list of {old, new} rows.

const $ = selector => document.querySelector(selector);
const editor = $("#editor"),
  form = editor.querySelector("form");
const fields = Object.fromEntries([...form.elements].map(one => [one.name, one]));
const LOST = "the marking app does not answer. Start `grader mark` again and open its new address.";
const STALE_MS = 1500;

let screen = null; // as the server last sent it
let asked = Object.fromEntries(new URLSearchParams(location.hash.slice(1))); // view, unit, hide
let chosen = null; // the element of a line or a decision
let editing = null; // what the editor is open for
const undoable = [];

// Keys may come faster than answers, so all that follows from them runs in order.
let queue = Promise.resolve(),
  waiting = 0,
  failures = 0;

function inTurn(job) {
  const since = failures;
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue
    .then(() => since === failures && job()) // what was typed after a failure was typed blind
    .catch(error => {
      failures++;
      show($("#failure"), error.message);
    })
    .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
}

async function request(path, body) {
  let response;
  try {
    response = await fetch(path, body && {method: "POST", body: JSON.stringify(body)});
  } catch {
    throw new Error(`${body ? "Not saved" : "Nothing can be saved"}: ${LOST}`);
  }
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const why = response.status === 403 ? LOST : `the app answered ${response.status}.`;
  const error = new Error(answer.error ?? `${body ? "Not saved" : "Not loaded"}: ${why}`);
  throw Object.assign(error, {isRefusal: answer.changed});
}

function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), {textContent: text}, properties);
}

function show(notice, text) {
  notice.textContent = text;
  notice.hidden = !text;
}

function say(text, isNotable = true) {
  $("#saved").textContent = text;
  $("#saved").classList.toggle("notable", isNotable);
}
