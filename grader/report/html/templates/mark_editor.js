// The dialog for one decision or rubric item.

const ACTIONS = {
  comment: ["Comment", "reason"],
  deduct: ["Deduct", "points reason"],
  add: ["Add", "points reason"],
  mark: ["Mark", "criterion points reason"],
  override: ["Override the score", "points reason"],
  extend: ["Extend the deadline", "when reason"],
  excuse: ["Excuse lateness", "reason"],
  received: ["Say when it came in", "when reason"],
};
const ON_LINES = ["comment", "deduct", "add"],
  ON_TIME = ["extend", "excuse", "received"];

// It opens at once, since what is typed next is meant for it, and is filled in when its turn comes.
function openEditor(action, kind = "decision") {
  const family = [ON_LINES, ON_TIME].find(one => one.includes(action)) ?? [action];
  const current = (editing = {kind, family});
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
    const manual = screen.unit?.manual ?? [],
      place = !isGroup() && chosenPlace();
    fields.criterion.replaceChildren(
      ...manual.map(one => new Option(`${one.title}, out of ${one.most}`, one.id)),
    );
    fields.criterion.value = current.row?.criterion ?? (unmarked()[0] ?? manual[0])?.id;
    const where =
      place && current.family === ON_LINES ? `${place.file}, line ${place.line}` : "The whole work";
    const title = current.family === ON_LINES ? where : ACTIONS[fields.action.value][0];
    const isSingle = current.family !== ON_LINES && !current.row && screen.unit;
    const criterion = fields.action.value === "mark" ? fields.criterion.value : "";
    const now = isSingle && rowsOf(members()[0], fields.action.value, criterion)[0]?.cells;
    const replaces = now ? `, in place of ${now.points ?? now.when}` : "";
    $("#editor-title").textContent = isGroup() ? $("#summary h2").textContent : title + replaces;
  }
  arrangeEditor();
}

function arrangeEditor() {
  const {kind, row, family} = editing,
    action = fields.action.value;
  const wanted = new Set(ACTIONS[action][1].split(" "));
  if (family.length > 1) wanted.add("action");
  if (kind === "item") wanted.add("item");
  else if (!row && family === ON_LINES) wanted.add("keep");
  if (
    kind !== "item" &&
    !["mark", "received"].includes(action) &&
    members().some(one => one.has_partners)
  )
    wanted.add("partners");
  for (const label of form.querySelectorAll("label"))
    label.hidden = !wanted.has(label.control.name);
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
  if (row.action === "apply")
    return editItem(screen.items.findIndex(one => one.key === row.criterion));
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
  const words =
    fold(reason)
      .match(/[a-z0-9]+/g)
      ?.slice(0, 3) ?? [];
  // Markers in other copies must not choose the same id.
  return ["item", ...words, Math.random().toString(36).slice(2, 6)].join("-");
}

function changesFor({kind, row, item}, typed) {
  const {action, partners, keep} = typed,
    uses = ACTIONS[action][1].split(" ");
  const cells = {action, points: "", when: ""};
  for (const name of uses) cells[name] = typed[name];
  if (kind === "item" || keep) {
    const criterion = item?.id ?? newItemId(cells.reason);
    const defined = {...item?.cells, ...cells, ...by(), action: `item ${action}`, criterion};
    const applied = keep
      ? members().map(one => ({new: newRow(one, {action: "apply", criterion}, {partners})}))
      : [];
    return [{old: item?.cells, new: defined}, ...applied];
  }
  if (row) {
    const sharing = members()[0].has_partners && !["mark", "received"].includes(action);
    return alike(row).map(one => ({
      old: one.cells,
      new: {
        ...one.cells,
        ...cells,
        ...by(),
        line: String(one.line),
        ...(sharing ? {partners: partners ? "yes" : "no"} : {}),
        ...(one.stale ? {checked: stamp()} : {}),
      },
    }));
  }
  if (action === "mark") cells.criterion ||= (unmarked()[0] ?? screen.unit.manual[0])?.id ?? "";
  const mayRepeat = ON_LINES.includes(action);
  return members().map(one => {
    const earlier = mayRepeat ? [] : rowsOf(one, action, cells.criterion);
    const own =
      earlier.find(other => other.cells.id === one.who.id) ?? (partners ? earlier[0] : null);
    const made = newRow(one, cells, mayRepeat ? {partners} : {partners, place: {}});
    if (!own) return {new: made};
    const {id, name} = own.cells;
    return {
      old: own.cells,
      new: {...own.cells, ...made, id, name, ...(own.stale ? {checked: stamp()} : {})},
    };
  });
}

function submit(event) {
  event.preventDefault();
  const current = editing,
    typed = Object.fromEntries(new FormData(form));
  const ticked = name => !fields[name].parentNode.hidden && fields[name].checked;
  Object.assign(typed, {keep: ticked("keep"), partners: fields.partners.checked});
  closeEditor();
  inTurn(() =>
    save(changesFor(current, typed)).catch(error => {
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
    }),
  );
}

function closeEditor() {
  editing = null;
  editor.close();
  $("#work").focus({preventScroll: true});
}

function removeItem() {
  const item = editing.item;
  if (item.uses) {
    form.querySelector(".failed").textContent =
      `${item.uses} still have it. Take it off them first.`;
  } else {
    closeEditor();
    inTurn(() => save([{old: item.cells}]));
  }
}
