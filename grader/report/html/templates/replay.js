"use strict";
// Plays the list of steps that the page already holds. Nothing moves until it is asked to.

function addShape(svg, name, className) {
  const shape = document.createElementNS(svg.namespaceURI, name);
  shape.setAttribute("class", className);
  return svg.appendChild(shape);
}

// Each step, with the trail of the calls that are under way: the spot where each of them began.
function readSteps(replay) {
  let stack = [];
  return [...replay.querySelectorAll("li")].map(item => {
    const depth = Number(item.dataset.depth);
    const spot = item.dataset.spot ? item.dataset.spot.split(" ").map(Number) : null;
    stack = stack.filter(call => call.depth <= depth);
    if (spot && depth > (stack.at(-1)?.depth ?? 0)) stack.push({ depth, spot });
    const trail = stack.map(({ spot: [x, y, width, height] }) => [x + width / 2, y + height / 2]);
    return { item, spot, trail };
  });
}

function highlighter(figure) {
  const svg = figure.querySelector(".drawing > svg");
  if (!svg) return () => {};
  const trail = addShape(svg, "polyline", "trail");
  const box = addShape(svg, "rect", "spot");
  box.setAttribute("rx", 6);
  return step => {
    trail.setAttribute("points", step.trail.join(" "));
    box.setAttribute("visibility", step.spot ? "visible" : "hidden");
    if (!step.spot) return;
    ["x", "y", "width", "height"].forEach((name, n) => box.setAttribute(name, step.spot[n]));
    // On a phone a wide drawing scrolls sideways, so follow the spot.
    const view = figure.querySelector(".scrolls");
    const across = (step.spot[0] - svg.viewBox.baseVal.x) / svg.viewBox.baseVal.width;
    const offset = across * view.scrollWidth - view.scrollLeft;
    if (offset < 0 || offset > 0.85 * view.clientWidth) view.scrollLeft += offset - view.clientWidth / 2;
  };
}

function setUp(replay) {
  const part = selector => replay.querySelector(selector);
  const steps = readSteps(replay);
  const highlight = highlighter(replay.previousElementSibling);
  const slider = part("input");
  let timer = null;

  function show(number) {
    slider.value = number;
    const at = slider.valueAsNumber;
    const step = steps[at - 1];
    highlight(step);
    part(".now").replaceChildren(...step.item.cloneNode(true).childNodes);
    part(".position").textContent = `${at} of ${steps.length}`;
    part(".cursor").setAttribute("d", `M${at - 0.5} 0V${part(".depths").viewBox.baseVal.height}`);
    if (at === steps.length) setPlaying(false);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    const pause = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1000 : 400;
    timer = playing ? setInterval(() => show(slider.valueAsNumber + 1), pause) : null;
    part(".play").textContent = playing ? "Pause" : "Play";
    part(".now").setAttribute("aria-live", playing ? "off" : "polite");
  }

  function move(by) {
    setPlaying(false);
    show(slider.valueAsNumber + by);
  }

  part(".back").addEventListener("click", () => move(-1));
  part(".next").addEventListener("click", () => move(1));
  slider.addEventListener("input", () => move(0));
  part(".play").addEventListener("click", () => {
    if (slider.valueAsNumber === steps.length) show(1);
    setPlaying(timer === null);
  });
  replay.querySelectorAll("[hidden]").forEach(control => (control.hidden = false));
  show(1);
}

document.querySelectorAll(".replay").forEach(setUp);
