// Keys and clicks, and the start.

const LATER = {
  j: () => step(1),
  k: () => step(-1),
  J: () => step(10),
  K: () => step(-10),
  "]": () => stepFile(1),
  "[": () => stepFile(-1),
  ".": () => nextOf(".decision"),
  ",": () => nextOf(".line:has(+ .remark)"),
  Escape: () => choose(null),
  n: () => move(1),
  p: () => move(-1),
  u: nextUnmarked,
  Enter: finish,
  z: undo,
  f: fullMarks,
  F: fullMarksForAll,
  h: () => load({hide: asked.hide ? "" : "1"}),
  e: () => withChosenRow(row => row.proposed || editRow(row)),
  y: confirmChosen,
  x: () => withChosenRow(row => save(alike(row).map(one => ({old: one.cells})))),
};
const AT_ONCE = {
  c: () => openEditor("comment"),
  d: () => openEditor("deduct"),
  a: () => openEditor("add"),
  m: () =>
    screen.unit?.manual.length || waiting
      ? openEditor("mark")
      : say("Nothing here is marked by hand"),
  o: () => isGroup() || openEditor("override"),
  t: () => isGroup() || openEditor("extend"),
  i: () => openEditor("deduct", "item"),
  r: () => $("#items button")?.focus(),
  v: () => $("#view").focus(),
  "/": () => $("#find").focus(),
  "?": () => $("#keys").showModal(),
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
  const stop = event.target.closest(".stop"),
    key = event.target.closest("[data-key]")?.dataset.key;
  if (event.detail) $("#work").focus({preventScroll: true}); // so that Enter is not that button's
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
$("#view").addEventListener("change", ({target: {value}}) =>
  inTurn(() => load({view: value, unit: ""})),
);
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
