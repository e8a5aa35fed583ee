// Sorts and filters the class table, which is whole without this script, and keeps the view in
// the address. It runs in the head, to keep the browser from laying out every row during loading.
document.documentElement.classList.add("loading");
history.scrollRestoration = "manual";
addEventListener("DOMContentLoaded", () => {
  document.documentElement.classList.remove("loading");
  const table = document.querySelector("table.class");
  const frame = table.parentElement;
  const body = table.tBodies[0];
  const headings = [...table.tHead.rows[0].cells];
  const folds = [...document.querySelectorAll("details")];
  const [students, find, show, section, shown, more] = [
    "students", "find", "show", "section", "shown", "more"].map(id => document.getElementById(id));
  const controls = [find, show, section].filter(Boolean);
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const rows = [...body.rows].map(element => {
    const { who, tags, sections = "" } = element.dataset;
    const rest = [...element.querySelectorAll("small, .section, .first-problem, [colspan]")];
    const names = spellings(who);
    return {
      element, who: names, tags: tags.split(" "), sections: sections.split(" "),
      text: `${names} ${spellings(rest.map(part => part.textContent).join(" "))}`,
    };
  });
  const PAGE = 200;  // laying out thousands of rows at each key would make typing lag
  let order = rows;
  let limit = PAGE;
  let sorted = "";  // a column's key, after a minus sign if it descends
  let saving;

  function draw() {
    const isFound = finder(rows, find.value);
    const kept = order.filter(row =>
      isFound(row)
      && (!show.value || row.tags.includes(show.value))
      && (!section?.value || row.sections.includes(section.selectedOptions[0].dataset.number)));
    const drawn = kept.slice(0, limit);
    const fragment = document.createDocumentFragment();
    for (const row of drawn) fragment.append(row.element);
    body.replaceChildren(fragment);
    const size = list => list.length.toLocaleString("en");
    more.hidden = kept.length <= limit;
    more.textContent = `Show the other ${size(kept.slice(limit))}`;
    shown.textContent = more.hidden ? `${size(kept)} of ${size(rows)}`
      : `First ${size(drawn)} of ${size(kept)}${kept.length < rows.length ? " that match" : ""}`;
    fit();
  }

  // Headings stick to what scrolls: the page if the table fits it, or else the table's own frame.
  function fit() {
    const needs = table.offsetWidth;
    if (needs > frame.clientWidth) students.style.setProperty("--needs", `${needs + 24}px`);
    frame.classList.toggle("fits", table.offsetWidth <= frame.clientWidth);
  }

  // Null where there is nothing to compare: no score is not a zero.
  function valueAt(row, column, numeric) {
    const cell = row.element.cells[column];
    if (!cell || cell.colSpan > 1) return null;
    if (!numeric) return (cell.querySelector("a") ?? cell).textContent || null;
    const number = parseFloat(cell.textContent);
    return Number.isNaN(number) ? null : number;
  }

  function sortBy(key) {
    const heading = headings.find(one => one.dataset.key === key.replace(/^-/, ""));
    for (const other of headings) other.removeAttribute("aria-sort");
    [sorted, order] = [heading ? key : "", rows];
    if (!heading) return;
    const sign = key.startsWith("-") ? -1 : 1;
    const numeric = heading.classList.contains("points");
    const compare = numeric ? (a, b) => a - b : collator.compare;
    order = rows
      .map(row => [valueAt(row, heading.cellIndex, numeric), row])
      .sort(([a], [b]) => a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b))
      .map(([, row]) => row);
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  }

  function save() {
    clearTimeout(saving);
    // Measured from the table, since what lies above it changes as the class is marked.
    const down = scrollY ? Math.round(-students.getBoundingClientRect().top) : "top";
    const view = [
      ...controls.map(control => [control.id, control.value]),
      ["sort", sorted],
      ["all", limit > PAGE ? "1" : ""],
      ["open", folds.flatMap((one, number) => one.open ? [number] : []).join("_")],
      ["at", [down, Math.round(frame.scrollTop), Math.round(frame.scrollLeft)].join("_")],
    ];
    const address = `#${new URLSearchParams(view.filter(([, value]) => value))}`;
    try {
      if (address !== (location.hash || "#at=top_0_0")) history.replaceState(null, "", address);
    } catch { /* Safari limits how often; the next change saves everything. */ }
  }

  function saveSoon() {
    clearTimeout(saving);
    saving = setTimeout(save, 100);
  }

  function restore() {
    clearTimeout(saving);
    const view = new URLSearchParams(location.hash.slice(1));
    for (const control of controls) {
      control.value = view.get(control.id) ?? "";
      if (control.selectedIndex < 0) control.value = "";  // nobody is left under that choice
    }
    limit = view.has("all") ? Infinity : PAGE;
    const open = view.get("open")?.split("_") ?? [];
    folds.forEach((one, number) => { one.open = open.includes(String(number)); });
    sortBy(view.get("sort") ?? "");
    draw();
    const [down, top = 0, left = 0] = view.get("at")?.split("_") ?? [location.hash ? 0 : "top"];
    const start = document.getElementById(location.hash.slice(1))?.closest("section") ?? students;
    scrollTo(0, down === "top" ? 0 : scrollY + start.getBoundingClientRect().top + Number(down));
    frame.scrollTo(Number(left), Number(top));
  }

  function change() {
    draw();
    save();
  }

  function showAll() {
    limit = Infinity;
    draw();
  }

  for (const heading of headings) {
    const button = document.createElement("button");
    const { key } = heading.dataset;
    button.append(...heading.childNodes);
    button.addEventListener("click", () => {
      sortBy(sorted === key ? `-${key}` : key);
      change();
    });
    heading.append(button);
  }
  more.addEventListener("click", () => {
    showAll();
    body.rows[PAGE].querySelector("a").focus();
  });
  // A link to a part of the page must not replace the view in the address.
  document.querySelector("nav").addEventListener("click", event => {
    if (!event.target.hash) return;
    event.preventDefault();
    const part = document.querySelector(event.target.hash);
    part.tabIndex = -1;
    part.focus({ preventScroll: true });
    part.scrollIntoView();
  });
  addEventListener("click", save);  // before a link is followed
  addEventListener("scroll", saveSoon, true);
  addEventListener("scrollend", save, true);
  addEventListener("toggle", saveSoon, true);
  addEventListener("popstate", restore);
  addEventListener("resize", fit);
  addEventListener("beforeprint", showAll);
  const filters = document.querySelector(".filters");
  filters.addEventListener("input", change);
  filters.hidden = false;
  restore();
});
