"use strict";
// Plays the list of steps that the page already holds. Nothing moves until it is asked to.

const MOST_CALLS_SHOWN = 40;

function add(parent, name, className, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  element.setAttribute("class", className);
  element.textContent = text;
  return parent.appendChild(element);
}

function place(shape, [x, y, width, height]) {
  Object.entries({ x, y, width, height, rx: 6 }).forEach(pair => shape.setAttribute(...pair));
}

// Each step, with the newest call that is under way. A call is never changed, and links to its caller.
function readSteps(replay) {
  const steps = [], shaded = [];
  let top = null;
  for (const item of replay.querySelectorAll("li")) {
    const { call, result, shades, skipped, file, line } = item.dataset;
    const depth = Number(item.dataset.depth);
    const spot = item.dataset.spot ? item.dataset.spot.split(" ").map(Number) : null;
    const ends = result !== undefined;
    while (top && top.depth > depth + ends - Boolean(call)) top = top.caller;
    if (skipped && top) top = { ...top, got: undefined };
    if (call || depth > (top?.depth ?? 0)) top = { call, depth, spot, caller: top };
    if (shades !== undefined && spot) shaded.push({ spot, label: shades });
    const returning = ends && top?.depth === depth + 1;
    const shown = returning ? { ...top, result } : top;
    if (!item.matches(".silent")) {
      steps.push({ item, spot, skipped, file, line, top: shown, shaded: shaded.length });
    }
    if (returning) top = top.caller && { ...top.caller, got: `${result} from ${top.call ?? "a call"}` };
  }
  return { steps, shaded };
}

function callsOf(step) {
  const calls = [];
  for (let call = step.top; call; call = call.caller) calls.push(call);
  return calls;
}

function boardPainter(svg, shaded) {
  if (!svg) return () => {};
  const shades = shaded.map(({ spot, label }) => {
    const group = add(svg, "g", "shade");
    const [x, y, width, height] = spot;
    place(add(group, "rect", ""), spot);
    const mark = add(group, label ? "text" : "path", "", label);
    mark.setAttribute("transform", `translate(${x} ${y})`);
    if (label) ["x", "y"].forEach((name, n) => mark.setAttribute(name, spot[n + 2] / 2));
    else mark.setAttribute("d", `M${width - 5} ${height - 5}h-12l12 -12z`);
    return group;
  });
  const trail = add(svg, "polyline", "trail");
  const box = add(svg, "rect", "spot");
  return step => {
    shades.forEach((shade, n) => shade.classList.toggle("later", n >= step.shaded));
    const spots = callsOf(step).map(call => call.spot).filter(Boolean);
    trail.setAttribute("points", spots.map(([x, y, width, height]) => [x + width / 2, y + height / 2]).join(" "));
    box.setAttribute("visibility", step.spot ? "visible" : "hidden");
    if (step.spot) place(box, step.spot);
  };
}

function showStack(panel, step) {
  const calls = callsOf(step);
  panel.replaceChildren();
  for (const { call, depth, result, got } of calls.slice(0, MOST_CALLS_SHOWN)) {
    const entry = add(panel, "p", result === undefined ? "call" : "call returning");
    add(entry, "small", "depth", depth);
    add(entry, "code", "", call ?? "a call");
    if (got) add(entry, "small", "got", `got ${got}`);
    if (result !== undefined) add(entry, "b", "", `gives back ${result}`);
  }
  const more = calls.length - MOST_CALLS_SHOWN;
  if (more > 0) add(panel, "p", "quiet", `and ${more.toLocaleString("en")} older`);
  if (!calls.length) add(panel, "p", "quiet", "None");
}

function showLine(panel, step) {
  panel.querySelector(".at-fault")?.classList.remove("at-fault");
  const files = [...panel.children];
  const file = files.find(one => one.dataset.file === step.file) ?? files.find(one => !one.hidden);
  files.forEach(one => (one.hidden = one !== file));
  const line = step.file && file.querySelector(`[data-line="${Number(step.line)}"]`);
  if (!line) return;
  line.classList.add("at-fault");
  const view = line.parentElement, offset = line.offsetTop - view.scrollTop;
  if (offset < 20 || offset > view.clientHeight - 50) view.scrollTop += offset - view.clientHeight / 2;
}

function setUp(replay) {
  const part = selector => replay.querySelector(selector);
  const { steps, shaded } = readSteps(replay);
  if (!steps.length) return;
  const paint = boardPainter(part(".board > svg"), shaded);
  const deciding = steps.findIndex(step => step.item.querySelector("b")) + 1;
  const slider = part("input");
  const upright = at => `M${at - 0.5} 0V${part(".depths").viewBox.baseVal.height}`;
  const numberOf = step => step.item.value.toLocaleString("en");
  let timer = null;

  function show(number) {
    slider.value = number;
    const at = slider.valueAsNumber, step = steps[at - 1], now = part(".now");
    paint(step);
    showStack(part(".stack > div"), step);
    showLine(part(".files"), step);
    now.replaceChildren(...step.item.cloneNode(true).querySelectorAll("span, b"));
    if (step.skipped) add(now, "small", "", `Steps left out before this one: ${step.skipped}`);
    now.classList.toggle("decides", at === deciding);
    part(".position").textContent = `${numberOf(step)} of ${numberOf(steps.at(-1))}`;
    part(".cursor").setAttribute("d", upright(at));
    if (at === steps.length || at === deciding) setPlaying(false);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    const pause = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1000 : 500;
    timer = playing ? setInterval(() => show(slider.valueAsNumber + 1), pause) : null;
    part(".play").textContent = playing ? "Pause" : "Play";
    part(".now").setAttribute("aria-live", playing ? "off" : "polite");
  }

  function goTo(number) {
    setPlaying(false);
    show(number);
  }

  part(".back").addEventListener("click", () => goTo(slider.valueAsNumber - 1));
  part(".next").addEventListener("click", () => goTo(slider.valueAsNumber + 1));
  part(".first").addEventListener("click", () => goTo(1));
  part(".deciding")?.addEventListener("click", () => goTo(deciding));
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  part(".play").addEventListener("click", () => {
    const wasPlaying = timer !== null;
    if (slider.valueAsNumber === steps.length) show(1);
    setPlaying(!wasPlaying);
  });
  const isAlone = replay.matches(".from-start");
  (isAlone ? document : replay).addEventListener("keydown", event => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && event.target !== slider && !event.altKey && !event.metaKey) goTo(slider.valueAsNumber + by);
  });
  replay.querySelectorAll("[hidden]").forEach(control => (control.hidden = false));
  replay.classList.add("live");
  if (deciding) part(".decided").setAttribute("d", upright(deciding));
  show((!isAlone && deciding) || 1);
}

document.querySelectorAll(".replay").forEach(setUp);
