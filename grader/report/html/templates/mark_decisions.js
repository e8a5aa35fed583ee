// Turn what the marker does into changes to rows.

const members = () => screen.unit?.members ?? [];
const isGroup = () => ["question", "mistakes"].includes(screen.view.kind);
const stamp = () => `${new Date().toISOString().slice(0, 19).replace("T", " at ")} UTC`;
const accepted = cells => ({...cells, action: cells.action.replace(/^\W*proposed\W*/i, "")});
const by = () => ({marked_by: screen.marker}); // even if empty, lest an edit keep another's name

function described(change) {
  const {action, points = ""} = change.new ?? change.old;
  const words = `${action === "apply" ? "rubric item" : action} ${points}`.trim();
  return change.new ? words : `${words} ${action === "apply" ? "taken off" : "deleted"}`;
}

async function save(changes) {
  if (!changes.length) return;
  const what = described(changes.at(-1));
  say("Saving…", false);
  try {
    const {student = "", fingerprint = ""} = screen.unit ?? {};
    const {undo} = await request(`save?${new URLSearchParams({student, fingerprint})}`, changes);
    undoable.push({undo, what, view: asked.view, unit: asked.unit});
  } catch (error) {
    say("Not saved");
    await load().catch(() => {}); // to show what is there now
    throw error;
  }
  say(`Saved: ${what}`, false);
  show($("#failure"), "");
  await load();
}

async function undo() {
  const last = undoable.at(-1);
  if (!last) return say("Nothing to undo");
  await request("save", last.undo).catch(error => {
    say("Not undone");
    // One that no longer fits must not block those before it.
    if (error.isRefusal) undoable.pop();
    throw error;
  });
  undoable.pop();
  show($("#failure"), "");
  await load({view: last.view, unit: last.unit});
  say(`Undone: ${last.what}`);
}

// In a group, each student's own answer or mistake is the place.
function placeFor(member) {
  return (isGroup() ? member.place : chosenPlace()) ?? {};
}

function newRow(member, cells, {partners = true, place = placeFor(member)} = {}) {
  const isPersonal = member.has_partners && !["mark", "received", "done"].includes(cells.action);
  const sharing = isPersonal ? {partners: partners ? "yes" : "no"} : {};
  // Such a row must not release a score in doubt, which the marker has not seen.
  const together = isGroup() && cells.action !== "done" ? {marked_together: "yes"} : {};
  return {...member.who, ...place, ...sharing, ...by(), ...together, ...cells};
}

function rowsOf(member, action, criterion = "") {
  return member.rows.filter(
    row => row.applies && !row.proposed && row.action === action && row.criterion === criterion,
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
  return save(
    lacking.length
      ? lacking.map(one => ({new: newRow(one, {action: "apply", criterion: item.id})}))
      : members()
          .flatMap(having)
          .map(row => ({old: row.cells})),
  );
}

const chosenRow = () => chosen?.dataset.row && members()[0].rows[chosen.dataset.row];

// The same decision in each member's rows.
function alike(row) {
  if (!isGroup()) return [row];
  const said = ({cells}) =>
    JSON.stringify([cells.action, cells.criterion, cells.points, cells.reason]);
  const isTheirs = (other, {place}) =>
    other.file === (place?.file ?? "") && String(other.line) === (place?.line ?? "");
  if (!isTheirs(row, members()[0])) return [row];
  return members().flatMap(one => one.rows.filter(o => said(o) === said(row) && isTheirs(o, one)));
}

function withChosenRow(job) {
  const row = chosenRow();
  return row ? job(row) : say("Choose a decision first, with the full stop");
}

function confirmChosen() {
  const flagged = document.querySelectorAll(".decision:has([data-key=y])");
  const item = $("#problems .proposal");
  if (item && !flagged.length) {
    item.focus();
    return say("Enter takes the proposed item. Tab, then Enter, deletes it.");
  }
  if (![...flagged].includes(chosen)) {
    choose(flagged[0], true);
    if (flagged.length !== 1)
      return say(flagged.length ? "Press y again for this one" : "Nothing to confirm");
  }
  return confirmRow(chosenRow());
}

function confirmRow(row) {
  if (row.proposed) {
    const isRival = other =>
      !other.proposed &&
      (other.cells.id === row.cells.id || other.shared || row.shared) &&
      ["action", "criterion", "file", "line"].every(
        key =>
          other[key] === row[key] ||
          (["file", "line"].includes(key) && ["mark", "apply"].includes(row.action)),
      );
    const rivals = members()[0]
      .rows.filter(isRival)
      .map(other => ({old: other.cells}));
    return save([...rivals, {old: row.cells, new: accepted(row.cells)}]);
  }
  return save(
    alike(row)
      .filter(one => one.stale)
      .map(({cells, line}) => ({
        old: cells,
        new: {...cells, ...(line ? {line: String(line)} : {}), checked: stamp()},
      })),
  );
}

function unmarked() {
  return screen.unit?.manual.filter(one => !rowsOf(members()[0], "mark", one.id).length) ?? [];
}

function fullMarks() {
  const row = one =>
    newRow(members()[0], {action: "mark", criterion: one.id, points: one.most}, {place: {}});
  return unmarked().length
    ? save(unmarked().map(one => ({new: row(one)})))
    : say("Nothing is unmarked here");
}

async function fullMarksForAll() {
  const criterion = screen.view.kind === "criterion" && screen.view.criterion;
  const rows = criterion ? await request(`unmarked?${new URLSearchParams({criterion})}`) : [];
  if (!rows.length)
    return say(
      criterion
        ? "F is for those whose answers are all done in the Answer views"
        : "Choose a criterion's view first",
    );
  await save(rows.map(row => ({new: {...row, ...by()}})));
  const left = screen.units.filter(one => !one[2]).length;
  say(`Saved: full marks for ${rows.length}${left ? `. Mark the other ${left} one by one.` : ""}`);
}

async function finish() {
  const unit = screen.unit,
    isDone = () => screen.units.find(([key]) => key === asked.unit)[2];
  if (!unit) return;
  if (!isDone()) {
    const isQueue = screen.view.kind === "needs";
    if (isQueue && unit.unsettled)
      return say("This cannot be left as it is: see the note by the score");
    if (!isQueue && unmarked().length)
      return say("Still to be marked: press m, or f for full marks");
    if (!isQueue && unit.manual.length) return say("The work changed: confirm its mark with y");
    const cells = {action: "done", criterion: unit.topic, checked: isQueue ? unit.seen : stamp()};
    await save(
      members().flatMap(one => {
        const earlier = rowsOf(one, "done", unit.topic).find(row => row.cells.id === one.who.id);
        return {old: earlier?.cells, new: newRow(one, cells, {place: {}})};
      }),
    );
  }
  await nextUnmarked();
}

function move(by) {
  const at = screen.units.findIndex(([key]) => key === asked.unit),
    next = screen.units[at + by];
  return next ? load({unit: next[0]}) : say(by > 0 ? "That was the last" : "That was the first");
}

function nextUnmarked() {
  const at = screen.units.findIndex(([key]) => key === asked.unit);
  const next = [...screen.units.slice(at + 1), ...screen.units.slice(0, at)].find(one => !one[2]);
  return next
    ? load({unit: next[0]})
    : say(screen.units[at]?.[2] ? "All done" : "This is the last to do");
}
