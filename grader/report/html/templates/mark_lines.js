// The chosen line or decision.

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
  return files
    .find(one => one.dataset.file === place?.file)
    ?.querySelector(`[data-line="${Number(place.line)}"]`);
}

function step(by) {
  const stops = [...document.querySelectorAll(".stop")],
    at = stops.indexOf(chosen);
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

function nextOf(selector) {
  const all = [...document.querySelectorAll(selector)];
  const follows = one => chosen?.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING;
  choose(all.find(follows) ?? all[0], true);
}
