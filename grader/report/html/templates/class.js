"use strict";
// Sorts and filters the class table, which is whole without this script.
// It runs in the head, to keep the browser from laying out every row while the page loads.
document.documentElement.classList.add("loading");
addEventListener("DOMContentLoaded", () => {
  document.documentElement.classList.remove("loading");
  const table = document.querySelector("table.class");
  const body = table.tBodies[0];
  const headings = [...table.tHead.rows[0].cells];
  const [find, show, section, shown] = ["find", "show", "section", "shown"].map(
    id => document.getElementById(id));
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
  const fold = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const rows = [...body.rows].map(element => ({
    element, text: fold(element.textContent), tags: element.dataset.tags.split(" "),
  }));
  const PAGE = 200;  // laying out thousands of rows at each key would make typing lag
  const more = document.getElementById("more");
  let order = rows;
  let limit = PAGE;

  function draw() {
    const words = fold(find.value).split(/\s+/);
    const kept = order.filter(row =>
      words.every(word => row.text.includes(word))
      && (!show.value || row.tags.includes(show.value))
      && (!section?.value || row.element.dataset.section === section.value));
    const fragment = document.createDocumentFragment();
    for (const row of kept.slice(0, limit)) fragment.append(row.element);
    body.replaceChildren(fragment);
    shown.textContent = `${kept.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
    more.hidden = kept.length <= limit;
    more.textContent = `Show the other ${(kept.length - limit).toLocaleString("en")}`;
  }

  // Null where there is nothing to compare: no score is not a zero.
  function valueAt(row, column, numeric) {
    const cell = row.element.cells[column];
    if (!cell || cell.colSpan > 1) return null;
    if (!numeric) return cell.textContent || null;
    const number = parseFloat(cell.textContent);
    return Number.isNaN(number) ? null : number;
  }

  function sortBy(heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const numeric = heading.classList.contains("points");
    const compare = numeric ? (a, b) => a - b : collator.compare;
    order = rows
      .map(row => [valueAt(row, heading.cellIndex, numeric), row])
      .sort(([a], [b]) => a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b))
      .map(([, row]) => row);
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    draw();
  }

  function showAll() {
    limit = Infinity;
    draw();
  }

  for (const heading of headings) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading));
    heading.append(button);
  }
  more.addEventListener("click", () => {
    showAll();
    body.rows[PAGE].querySelector("a").focus();
  });
  addEventListener("beforeprint", showAll);
  const filters = document.querySelector(".filters");
  filters.addEventListener("input", draw);
  filters.hidden = false;
  draw();
});
