// Draw a screen as the server sent it.

async function load(change = {}) {
  const before = screen,
    place = chosenPlace();
  const wanted = Object.fromEntries(Object.entries({...asked, ...change}).filter(([, v]) => v));
  screen = await request(`screen?${new URLSearchParams(wanted)}`);
  asked = {view: screen.view.id, unit: screen.unit?.key ?? "", hide: wanted.hide ?? ""};
  // An id in the address would give a hidden name away.
  const kept = new URLSearchParams(asked.hide ? {...asked, unit: ""} : asked);
  history.replaceState(null, "", `#${kept}`);
  const isSame = before?.view.id === asked.view && before.unit?.key === asked.unit;
  if (!isSame && $("#saved").matches(".notable")) say("", false);
  const top = lineAt(place)?.getBoundingClientRect().top;
  drawLists();
  drawUnit(isSame);
  const own = screen.view.kind === "mistakes" ? screen.unit?.members[0].place : null;
  choose(lineAt(isSame ? place : own), !isSame);
  // The line stays where the eye is, whatever has appeared above it.
  if (isSame && chosen) $("#work").scrollTop += chosen.getBoundingClientRect().top - top;
}

function drawLists() {
  const {views, units, items, problems} = screen,
    done = units.filter(one => one[2]).length;
  if ($("#view").length !== views.length) {
    $("#view").replaceChildren(...views.map(one => new Option(one.title, one.id)));
  }
  $("#view").value = asked.view;
  $("h1").textContent = screen.title;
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
    at < 10 ? element("kbd", (at + 1) % 10) : "",
    element("b", signed(item)),
    element("span", item.reason),
    element("small", item.uses ? `×${item.uses}` : ""),
  );
  const entry = element("li");
  entry.append(button);
  return entry;
}

function drawProblem({line, cells, who, faults}) {
  const said = [cells.action, cells.criterion, cells.points, cells.reason]
    .filter(Boolean)
    .join(" ");
  const why = faults.join(" ") || `${cells.marked_by ?? "A marker"} changed this item too.`;
  const entry = element(
    "li",
    `review.csv, line ${line}${who ? ` (${who})` : ""}: ${why} [${said}]`,
  );
  const button = (words, changes) =>
    entry.append(element("button", words, {onclick: () => inTurn(() => save(changes))}));
  if (!faults.length) {
    const rival = screen.items.find(one => one.key === cells.criterion.toLowerCase())?.cells;
    button("Take this", [...(rival ? [{old: rival}] : []), {old: cells, new: accepted(cells)}]);
    entry.lastChild.className = "proposal";
  }
  button("Delete the row", [{old: cells}]);
  return entry;
}

function drawUnit(isSame) {
  const unit = screen.unit,
    scrolled = $("#work").scrollTop;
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
  const kept = new Set(),
    old = [...parent.children];
  const wanted = fresh.map(one => {
    const same = old.find(other => !kept.has(other) && other.isEqualNode(one)) ?? one;
    kept.add(same);
    return same;
  });
  for (const one of old) if (!kept.has(one)) one.remove();
  wanted.forEach(
    (one, at) => parent.children[at] === one || parent.insertBefore(one, parent.children[at]),
  );
}

function filterUnits() {
  const wanted = fold($("#find").value.trim());
  screen.units.forEach(([key, label], at) => {
    const hidden = !!wanted && !spellings(asked.hide ? label : `${label} ${key}`).includes(wanted);
    if ($("#units").children[at].hidden !== hidden) $("#units").children[at].hidden = hidden;
  });
}

function signed({action, points}) {
  return {deduct: `−${points}`, add: `+${points}`}[action] ?? "";
}
