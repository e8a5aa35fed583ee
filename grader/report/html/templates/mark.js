"use strict";
// The marking app. A decision is a row of review.csv, and a save is a list of {old, new} rows.

const $ = selector => document.querySelector(selector);
const editor = $("#editor"), form = editor.querySelector("form");
const fields = Object.fromEntries([...form.elements].map(one => [one.name, one]));
const LOST = "the marking app does not answer. Start `grader mark` again and open its new address.";
const STALE_MS = 1500;

let screen = null;  // as the server last sent it
let asked = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));  // view, unit, hide
let chosen = null;  // the element of a line or a decision
let editing = null;  // what the editor is open for
const undoable = [];

// Keys may come faster than answers, so all that follows from them runs in order.
let queue = Promise.resolve(), waiting = 0, failures = 0;

function inTurn(job) {
  const since = failures;
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue
    .then(() => since === failures && job())  // what was typed after a failure was typed blind
    .catch(error => {
      failures++;
      show($("#failure"), error.message);
    })
    .finally(() => document.body.ariaBusy = String(--waiting > 0));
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
  throw new Error(answer.error ?? `${body ? "Not saved" : "Not loaded"}: ${why}`);
}

function element(tag, text = "", properties = {}) {
  return Object.assign(document.createElement(tag), {textContent: text}, properties);
}

function show(notice, text) {
  notice.textContent = text;
  notice.hidden = !text;
}

function say(text) {
  $("#saved").textContent = text;
}

// Drawing

async function load(change = {}) {
  const before = screen, place = chosenPlace();
  const wanted = Object.fromEntries(Object.entries({...asked, ...change}).filter(([, v]) => v));
  screen = await request(`screen?${new URLSearchParams(wanted)}`);
  asked = {view: screen.view.id, unit: screen.unit?.key ?? "", hide: wanted.hide ?? ""};
  // An id in the address would give a hidden name away.
  const kept = new URLSearchParams(asked.hide ? {...asked, unit: ""} : asked);
  history.replaceState(null, "", `#${kept}`);
  const isSame = before?.view.id === asked.view && before.unit?.key === asked.unit;
  drawLists();
  drawUnit(isSame);
  const own = screen.view.kind === "mistakes" ? screen.unit?.members[0].place : null;
  choose(lineAt(isSame ? place : own), !isSame);
}

function drawLists() {
  const {views, units, items, problems} = screen, done = units.filter(one => one[2]).length;
  if ($("#view").length !== views.length) {
    $("#view").replaceChildren(...views.map(one => new Option(one.title, one.id)));
  }
  $("#view").value = asked.view;
  $("#hide").ariaPressed = String(!!asked.hide);
  Object.assign($("progress"), {max: units.length || 1, value: done});
  $("#progress span").textContent = `${done} of ${units.length} done`;
  const list = $("#units");
  while (list.children.length > units.length) list.lastChild.remove();
  units.forEach(([key, label, isDone], at) => {
    const entry = list.children[at] ?? list.appendChild(element("li"));
    if (entry.textContent !== label) entry.textContent = entry.title = label;
    entry.classList.toggle("done", isDone);
    if (key === asked.unit || entry.ariaCurrent) entry.ariaCurrent = key === asked.unit || null;
    entry.onclick = () => inTurn(() => load({unit: key}));
  });
  filterUnits();
  $("#units [aria-current]")?.scrollIntoView({block: "nearest"});
  $("#items").replaceChildren(...items.map(drawItem));
  $("#problems").replaceChildren(...problems.map(drawProblem));
}

function drawItem(item, at) {
  const button = element("button", "", {onclick: () => inTurn(() => toggleItem(at))});
  button.ariaPressed = String(!!screen.unit?.members.every(one => rowsWith(one, item).length));
  button.append(
    at < 10 ? element("kbd", (at + 1) % 10) : "", element("b", signed(item)),
    element("span", item.reason), element("small", item.uses ? `×${item.uses}` : ""),
  );
  const entry = element("li");
  entry.append(button);
  return entry;
}

function drawProblem({line, cells, who, faults}) {
  const said = [cells.action, cells.criterion, cells.points, cells.reason].filter(Boolean).join(" ");
  const why = faults.join(" ") || `${cells.marked_by ?? "A marker"} changed this item too.`;
  const entry = element("li", `review.csv, line ${line}${who ? ` (${who})` : ""}: ${why} [${said}]`);
  const button = (words, changes) =>
    entry.append(element("button", words, {onclick: () => inTurn(() => save(changes))}));
  if (!faults.length) {
    const rival = screen.items.find(one => one.key === cells.criterion.toLowerCase())?.cells;
    button("Take this", [...rival ? [{old: rival}] : [], {old: cells, new: accepted(cells)}]);
  }
  button("Delete the row", [{old: cells}]);
  return entry;
}

function drawUnit(isSame) {
  const unit = screen.unit, scrolled = $("#work").scrollTop;
  // The server has escaped all text in these.
  replaceChanged($("#work"), unit?.work ?? "<p class=quiet>There is nobody in this list.</p>");
  $("#summary").innerHTML = unit?.summary ?? "";
  $("#results").innerHTML = unit?.results ?? "";
  $("#work").scrollTop = isSame ? scrolled : 0;
  $("aside .actions").hidden = !unit;
  for (const key of "mf") $(`aside [data-key=${key}]`).hidden = !unit?.manual.length;
  for (const key of "ot") $(`aside [data-key=${key}]`).hidden = isGroup();
}

// Laying out code is most of the time that a save takes, so a file that looks the same stays.
function replaceChanged(parent, html) {
  choose(null);
  const fresh = [...element("template", "", {innerHTML: html}).content.children];
  const kept = new Set(), old = [...parent.children];
  const wanted = fresh.map(one => {
    const same = old.find(other => !kept.has(other) && other.isEqualNode(one)) ?? one;
    kept.add(same);
    return same;
  });
  for (const one of old) if (!kept.has(one)) one.remove();
  wanted.forEach((one, at) => parent.children[at] === one || parent.insertBefore(one, parent.children[at]));
}

const folded = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function filterUnits() {
  const wanted = folded($("#find").value.trim());
  screen.units.forEach(([key, label], at) => {
    const hidden = !!wanted && !folded(asked.hide ? label : `${label} ${key}`).includes(wanted);
    if ($("#units").children[at].hidden !== hidden) $("#units").children[at].hidden = hidden;
  });
}

function signed({action, points}) {
  return {deduct: `−${points}`, add: `+${points}`}[action] ?? "";
}

// The chosen line

function choose(stop, centre = false) {
  chosen?.classList.remove("chosen");
  chosen = stop ?? null;
  chosen?.classList.add("chosen");
  chosen?.scrollIntoView({block: centre ? "center" : "nearest"});
}

function chosenPlace() {
  let line = chosen;
  while (line && !line.dataset.line) line = line.previousElementSibling;
  return line && {file: line.closest("[data-file]").dataset.file, line: line.dataset.line};
}

function lineAt(place) {
  const files = [...document.querySelectorAll("[data-file]")];
  return files.find(one => one.dataset.file === place?.file)
    ?.querySelector(`[data-line="${Number(place.line)}"]`);
}

function step(by) {
  const stops = [...document.querySelectorAll(".stop")], at = stops.indexOf(chosen);
  const top = $("#work").getBoundingClientRect().top;
  const inView = () => stops.findIndex(one => one.getBoundingClientRect().top >= top);
  choose(stops[Math.max(0, Math.min(stops.length - 1, at < 0 ? inView() : at + by))]);
}

function stepFile(by) {
  const files = [...document.querySelectorAll("[data-file]")];
  const at = files.indexOf(chosen?.closest("[data-file]"));
  const file = files.at((at < 0 ? Math.min(by, 0) : at + by) % files.length);
  choose(file?.querySelector(".line"));
  file?.scrollIntoView();
}

function nextDecision() {
  const all = [...document.querySelectorAll(".decision")];
  const follows = one => chosen?.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING;
  choose(all.find(follows) ?? all[0]);
}

// Decisions

const members = () => screen.unit?.members ?? [];
const isGroup = () => ["question", "mistakes"].includes(screen.view.kind);
const stamp = () => `${new Date().toISOString().slice(0, 19).replace("T", " at ")} UTC`;
const accepted = cells => ({...cells, action: cells.action.replace(/^\W*proposed\W*/i, "")});
const by = () => screen.marker ? {marked_by: screen.marker} : {};

async function save(changes) {
  if (!changes.length) return;
  say("Saving…");
  try {
    const {undo} = await request("save", changes);
    undoable.push({undo, view: asked.view, unit: asked.unit});
  } catch (error) {
    say("Not saved");
    await load().catch(() => {});  // to show what is there now
    throw error;
  }
  say("Saved");
  show($("#failure"), "");
  await load();
}

async function undo() {
  const last = undoable.at(-1);
  if (!last) return say("Nothing to undo");
  await request("save", last.undo);
  undoable.pop();
  say("Undone");
  show($("#failure"), "");
  await load({view: last.view, unit: last.unit});
}

// In a group, each student's own answer or mistake is the place.
function placeFor(member) {
  return (isGroup() ? member.place : chosenPlace()) ?? {};
}

function newRow(member, cells, {partners = true, place = placeFor(member)} = {}) {
  const isPersonal = member.has_partners && !["mark", "received", "done"].includes(cells.action);
  const sharing = isPersonal ? {partners: partners ? "yes" : "no"} : {};
  return {...member.who, ...place, ...sharing, ...by(), ...cells};
}

function rowsOf(member, action, criterion = "") {
  return member.rows.filter(
    row => row.applies && !row.proposed && row.action === action && row.criterion === criterion
  );
}

// One item may go on several lines, and on several answers.
function rowsWith(member, item, place = isGroup() ? member.place : null) {
  const isThere = row => row.file === place.file && String(row.line) === place.line;
  return rowsOf(member, "apply", item.key).filter(row => !place || isThere(row));
}

function toggleItem(at) {
  const item = screen.items[at];
  if (!item) return say("There is no such rubric item. Press i to write one.");
  const having = one => rowsWith(one, item, isGroup() ? one.place : chosenPlace());
  const lacking = members().filter(one => !having(one).length);
  return save(lacking.length
    ? lacking.map(one => ({new: newRow(one, {action: "apply", criterion: item.id})}))
    : members().flatMap(having).map(row => ({old: row.cells})));
}

const chosenRow = () => chosen?.dataset.row && members()[0].rows[chosen.dataset.row];

// The same decision in each member's rows.
function alike(row) {
  if (!isGroup()) return [row];
  const said = ({cells}) => JSON.stringify([cells.action, cells.criterion, cells.points, cells.reason]);
  const isTheirs = (other, {place}) =>
    other.file === (place?.file ?? "") && String(other.line) === (place?.line ?? "");
  if (!isTheirs(row, members()[0])) return [row];
  return members().flatMap(one => one.rows.filter(o => said(o) === said(row) && isTheirs(o, one)));
}

function withChosenRow(job) {
  const row = chosenRow();
  return row ? job(row) : say("Choose a decision first, with the full stop");
}

function confirmRow(row) {
  if (row.proposed) {
    const isRival = other => !other.proposed && other.cells.id === row.cells.id
      && ["action", "criterion", "file", "line"].every(key => other[key] === row[key]
        || (["file", "line"].includes(key) && ["mark", "apply"].includes(row.action)));
    const rivals = members()[0].rows.filter(isRival).map(other => ({old: other.cells}));
    return save([...rivals, {old: row.cells, new: accepted(row.cells)}]);
  }
  return save(alike(row).filter(one => one.stale).map(({cells, line}) => (
    {old: cells, new: {...cells, ...line ? {line: String(line)} : {}, checked: stamp()}}
  )));
}

function unmarked() {
  return screen.unit?.manual.filter(one => !rowsOf(members()[0], "mark", one.id).length) ?? [];
}

function fullMarks() {
  const row = one => newRow(members()[0], {action: "mark", criterion: one.id, points: one.most}, {place: {}});
  return unmarked().length ? save(unmarked().map(one => ({new: row(one)}))) : say("Nothing is unmarked here");
}

async function fullMarksForAll() {
  const criterion = screen.view.kind === "criterion" && screen.view.criterion;
  const rows = criterion ? await request(`unmarked?${new URLSearchParams({criterion})}`) : [];
  if (!rows.length) return say(criterion ? "Nobody here can get full marks unread" : "Choose a criterion's view first");
  await save(rows.map(row => ({new: {...row, ...by()}})));
  const left = screen.units.filter(one => !one[2]).length;
  say(`Saved: full marks for ${rows.length}${left ? `. Mark the other ${left} one by one.` : ""}`);
}

async function finish() {
  const unit = screen.unit, isDone = () => screen.units.find(([key]) => key === asked.unit)[2];
  if (!unit) return;
  if (!isDone()) {
    const isQueue = screen.view.kind === "needs";
    if (isQueue && unit.unsettled) return say("This needs a comment or an override, or a regrade");
    if (!isQueue && unmarked().length) return say("Still to be marked: press m, or f for full marks");
    if (!isQueue && unit.manual.length) return say("The work changed: confirm its mark with . and y");
    const cells = {action: "done", criterion: unit.topic, checked: isQueue ? unit.seen : stamp()};
    await save(members().flatMap(one => {
      const earlier = rowsOf(one, "done", unit.topic).find(row => row.cells.id === one.who.id);
      return {old: earlier?.cells, new: newRow(one, cells, {place: {}})};
    }));
  }
  await nextUnmarked();
}

function move(by) {
  const at = screen.units.findIndex(([key]) => key === asked.unit), next = screen.units[at + by];
  return next ? load({unit: next[0]}) : say(by > 0 ? "That was the last" : "That was the first");
}

function nextUnmarked() {
  const at = screen.units.findIndex(([key]) => key === asked.unit);
  const next = [...screen.units.slice(at + 1), ...screen.units.slice(0, at)].find(one => !one[2]);
  return next ? load({unit: next[0]}) : say(screen.units[at]?.[2] ? "All done" : "This is the last to do");
}

// The editor

const ACTIONS = {
  comment: ["Comment", "reason"], deduct: ["Deduct", "points reason"], add: ["Add", "points reason"],
  mark: ["Mark", "criterion points reason"], override: ["Override the score", "points reason"],
  extend: ["Extend the deadline", "when reason"], excuse: ["Excuse lateness", "reason"],
  received: ["Say when it came in", "when reason"],
};
const ON_LINES = ["comment", "deduct", "add"], ON_TIME = ["extend", "excuse", "received"];

// It opens at once, since what is typed next is meant for it, and is filled in when its turn comes.
function openEditor(action, kind = "decision") {
  const family = [ON_LINES, ON_TIME].find(one => one.includes(action)) ?? [action];
  const current = editing = {kind, family};
  form.reset();
  form.querySelector(".failed").textContent = $("#editor-title").textContent = "";
  fields.action.replaceChildren(...family.map(one => new Option(ACTIONS[one][0], one)));
  fields.action.value = action;
  fields.partners.checked = true;
  arrangeEditor();
  editor.showModal();
  focusFirst();
  inTurn(() => editing === current && describeEditing(current));
}

function describeEditing(current) {
  if (current.kind === "item") {
    const options = screen.items.map((one, at) => new Option(`${signed(one)} ${one.reason}`, at));
    fields.item.replaceChildren(new Option("A new item", ""), ...options);
    const at = screen.items.findIndex(one => one.key === current.item?.key);
    fields.item.value = at < 0 ? "" : at;
    current.item = screen.items[at];
    $("#editor-title").textContent = "A rubric item. Editing it changes it for everyone.";
  } else {
    const manual = screen.unit?.manual ?? [], place = !isGroup() && chosenPlace();
    fields.criterion.replaceChildren(...manual.map(one => new Option(`${one.title}, out of ${one.most}`, one.id)));
    fields.criterion.value = current.row?.criterion ?? (unmarked()[0] ?? manual[0])?.id;
    const where = place && current.family === ON_LINES ? `${place.file}, line ${place.line}` : "The whole work";
    $("#editor-title").textContent = isGroup() ? $("#summary h2").textContent : where;
  }
  arrangeEditor();
}

function arrangeEditor() {
  const {kind, row, family} = editing, action = fields.action.value;
  const wanted = new Set(ACTIONS[action][1].split(" "));
  if (family.length > 1) wanted.add("action");
  if (kind === "item") wanted.add("item");
  else if (!row && family === ON_LINES) wanted.add("keep");
  if (kind !== "item" && !["mark", "received"].includes(action) && members().some(one => one.has_partners)) wanted.add("partners");
  for (const label of form.querySelectorAll("label")) label.hidden = !wanted.has(label.control.name);
  fields.remove.hidden = kind !== "item" || !screen.items[fields.item.value]?.cells;
}

function focusFirst() {
  const field = [fields.points, fields.when, fields.reason].find(one => !one.parentNode.hidden);
  field.focus();
  field.select();
}

function fillEditor(cells) {
  for (const name of ["points", "when", "reason"]) fields[name].value = cells[name] ?? "";
}

function editRow(row) {
  if (row.action === "apply") return editItem(screen.items.findIndex(one => one.key === row.criterion));
  openEditor(row.action);
  editing.row = row;
  fillEditor(row.cells);
  fields.partners.checked = row.shared;
  focusFirst();
}

function editItem(at) {
  openEditor("deduct", "item");
  editing.item = screen.items[at];
  describeEditing(editing);
  pickItem();
  focusFirst();
}

function pickItem() {
  const item = screen.items[fields.item.value];
  fields.action.value = item?.action ?? "deduct";
  fillEditor(item ?? {});
  arrangeEditor();
  editing.item = item;
}

function newItemId(reason) {
  const words = folded(reason).match(/[a-z0-9]+/g)?.slice(0, 3) ?? [];
  // Markers in other copies must not choose the same id.
  return ["item", ...words, Math.random().toString(36).slice(2, 6)].join("-");
}

function changesFor({kind, row, item}, typed) {
  const {action, partners, keep} = typed, uses = ACTIONS[action][1].split(" ");
  const cells = {action, points: "", when: ""};
  for (const name of uses) cells[name] = typed[name];
  if (kind === "item" || keep) {
    const criterion = item?.id ?? newItemId(cells.reason);
    const defined = {...item?.cells, ...cells, ...by(), action: `item ${action}`, criterion};
    const applied = keep ? members().map(one => ({new: newRow(one, {action: "apply", criterion}, {partners})})) : [];
    return [{old: item?.cells, new: defined}, ...applied];
  }
  if (row) {
    const sharing = members()[0].has_partners && !["mark", "received"].includes(action);
    return alike(row).map(one => ({old: one.cells, new: {
      ...one.cells, ...cells, ...by(), line: String(one.line),
      ...sharing ? {partners: partners ? "yes" : "no"} : {}, ...one.stale ? {checked: stamp()} : {},
    }}));
  }
  if (action === "mark") cells.criterion ||= (unmarked()[0] ?? screen.unit.manual[0])?.id ?? "";
  const mayRepeat = ON_LINES.includes(action);
  return members().map(one => {
    const earlier = mayRepeat ? [] : rowsOf(one, action, cells.criterion);
    const own = earlier.find(other => other.cells.id === one.who.id) ?? (partners ? earlier[0] : null);
    const made = newRow(one, cells, mayRepeat ? {partners} : {partners, place: {}});
    if (!own) return {new: made};
    const {id, name} = own.cells;
    return {old: own.cells, new: {...own.cells, ...made, id, name, ...own.stale ? {checked: stamp()} : {}}};
  });
}

function submit(event) {
  event.preventDefault();
  const current = editing, typed = Object.fromEntries(new FormData(form));
  const ticked = name => !fields[name].parentNode.hidden && fields[name].checked;
  Object.assign(typed, {keep: ticked("keep"), partners: fields.partners.checked});
  closeEditor();
  inTurn(() => save(changesFor(current, typed)).catch(error => {
    // What was typed is never lost. It comes back, with the reason.
    if (editor.open) throw new Error(`${error.message} It said: ${typed.reason}`);
    openEditor(typed.action, current.kind);
    editing = current;
    describeEditing(current);
    fillEditor(typed);
    fields.criterion.value = typed.criterion ?? fields.criterion.value;
    for (const name of ["keep", "partners"]) fields[name].checked = typed[name];
    form.querySelector(".failed").textContent = error.message;
    throw error;
  }));
}

function closeEditor() {
  editing = null;
  editor.close();
  $("#work").focus({preventScroll: true});
}

function removeItem() {
  const item = editing.item;
  if (item.uses) {
    form.querySelector(".failed").textContent = `${item.uses} still have it. Take it off them first.`;
  } else {
    closeEditor();
    inTurn(() => save([{old: item.cells}]));
  }
}

// Keys

const LATER = {
  j: () => step(1), k: () => step(-1), J: () => step(10), K: () => step(-10),
  "]": () => stepFile(1), "[": () => stepFile(-1), ".": nextDecision, Escape: () => choose(null),
  n: () => move(1), p: () => move(-1), u: nextUnmarked, Enter: finish, z: undo,
  f: fullMarks, F: fullMarksForAll, h: () => load({hide: asked.hide ? "" : "1"}),
  e: () => withChosenRow(row => row.proposed || editRow(row)), y: () => withChosenRow(confirmRow),
  x: () => withChosenRow(row => save(alike(row).map(one => ({old: one.cells})))),
};
const AT_ONCE = {
  c: () => openEditor("comment"), d: () => openEditor("deduct"), a: () => openEditor("add"),
  m: () => screen.unit?.manual.length || waiting ? openEditor("mark") : say("Nothing here is marked by hand"),
  o: () => isGroup() || openEditor("override"), t: () => isGroup() || openEditor("extend"),
  i: () => openEditor("deduct", "item"), r: () => $("#items button")?.focus(),
  v: () => $("#view").focus(), "/": () => $("#find").focus(), "?": () => $("#keys").showModal(),
  s: () => $("#report")?.click(),
};

function press(key) {
  if (!screen) return false;
  if (/^\d$/.test(key)) inTurn(() => toggleItem((Number(key) + 9) % 10));
  else if (Object.hasOwn(LATER, key)) inTurn(LATER[key]);
  else if (Object.hasOwn(AT_ONCE, key)) AT_ONCE[key]();
  else return false;
  return true;
}

function inField(event) {
  const isFind = event.target === $("#find");
  if (event.key !== "Enter" && event.key !== "Escape") return;
  if (isFind && event.key === "Enter") $("#units li:not([hidden])")?.click();
  if (isFind) $("#find").value = "";
  event.preventDefault();
  filterUnits();
  $("#work").focus({preventScroll: true});
}

document.addEventListener("keydown", event => {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (event.isComposing || isShortcut || $("#keys").open) return;
  if (editor.open) {
    if (event.key === "Enter" && !event.shiftKey && !event.target.matches("button")) submit(event);
  } else if (event.target.matches("#find, #view")) {
    inField(event);
  } else if (!(event.key === "Enter" && event.target.matches("button, a"))) {
    const arrows = event.shiftKey ? {ArrowDown: "J", ArrowUp: "K"} : {ArrowDown: "j", ArrowUp: "k"};
    if (event.key === "Escape") $("#work").focus({preventScroll: true});
    if (press(arrows[event.key] ?? event.key)) event.preventDefault();
  }
});

document.addEventListener("click", event => {
  if (event.target.closest("dialog, select, input")) return;
  const stop = event.target.closest(".stop"), key = event.target.closest("[data-key]")?.dataset.key;
  if (event.detail) $("#work").focus({preventScroll: true});  // so that Enter is not that button's
  if (stop) choose(stop);
  if (key) press(key);
  else if (stop?.dataset.line && getSelection().isCollapsed) openEditor("comment");
});

form.addEventListener("submit", submit);
editor.addEventListener("cancel", closeEditor);
fields.cancel.addEventListener("click", closeEditor);
fields.remove.addEventListener("click", removeItem);
fields.action.addEventListener("change", arrangeEditor);
fields.item.addEventListener("change", pickItem);
$("#find").addEventListener("input", filterUnits);
$("#view").addEventListener("change", ({target: {value}}) => inTurn(() => load({view: value, unit: ""})));
addEventListener("beforeunload", event => (waiting || editor.open) && event.preventDefault());

// Edits from a spreadsheet, another tab or a run show by themselves, but never under the editor.
async function poll() {
  try {
    const {version, problem} = await request("status");
    show($("#behind"), problem);
    if (version !== screen?.version && !waiting && !editor.open) inTurn(load);
  } catch (error) {
    show($("#behind"), error.message);
  }
  setTimeout(poll, STALE_MS);
}

inTurn(load);
setTimeout(poll, STALE_MS);
