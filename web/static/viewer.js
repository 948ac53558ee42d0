// Scans: loading them, enlarging one, and drawing a box on it.

const SVG = "http://www.w3.org/2000/svg";
const ZOOM_STEP = 1.5;
const MOST_ZOOM = 16;

function add(parent, name, attributes) {
  const element = parent.appendChild(document.createElementNS(SVG, name));
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, value);
  return element;
}

// Every view of a scan uses one group here. It lies outside <main>, so that a correction fetches no scan again.
const images = add(add(document.body, "svg", { class: "images", "aria-hidden": true }), "defs", {});

/** The full size is laid over the screen's, which shows until it has come. */
export function load(id, size) {
  const scan = document.querySelector(`.scan[data-shows="${id}"]`)?.dataset;
  const group = document.getElementById(id) ?? add(images, "g", { id });
  if (!scan || group.querySelector(`.${size}, .full`)) return;
  add(group, "image", { class: size, href: scan[size], width: scan.width, height: scan.height, preserveAspectRatio: "none" });
}

const nearby = new IntersectionObserver(
  (views) => {
    for (const { target } of views.filter((view) => view.isIntersecting)) {
      load(target.dataset.shows, "screen");
      if (target.matches(".strip, .large")) load(target.dataset.shows, "full");
      nearby.unobserve(target);
    }
  },
  { rootMargin: "800px" },
);

export function watchScans() {
  for (const view of document.querySelectorAll("[data-shows]")) nearby.observe(view);
}

/** The enlarged scan: its sheet's id, the point in the middle, the zoom, and the quarter turns. */
let view = null;
/** The box being drawn, as two corners on the page. */
let drawing = null;

export const enlargedSheet = () => view && document.getElementById(view.id);
const scanOf = (sheet) => sheet?.querySelector(".scan");
const sizeOf = (scan) => [Number(scan.dataset.width), Number(scan.dataset.height)];
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

function onPage(x, y) {
  const leaf = enlargedSheet().querySelector(".leaf");
  return new DOMPoint(x, y).matrixTransform(leaf.getScreenCTM().inverse());
}

/** How far on the page a move on the screen goes. */
function stepOnPage(right, down) {
  const [from, to] = [onPage(0, 0), onPage(right, down)];
  return { x: to.x - from.x, y: to.y - from.y };
}

function place(scan, { x, y, zoom, turns }) {
  const size = sizeOf(scan).map((side) => side / zoom);
  const [width, height] = turns % 2 ? size.reverse() : size;
  scan.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
  scan.querySelector(".leaf").setAttribute("transform", `rotate(${turns * 90} ${x} ${y})`);
  scan.style.setProperty("--zoom", zoom);
  scan.style.setProperty("--turns", turns);
}

function whole(scan) {
  const [width, height] = sizeOf(scan);
  return { x: width / 2, y: height / 2, zoom: 1, turns: 0 };
}

function drawnEdges() {
  const [width, height] = sizeOf(scanOf(enlargedSheet()));
  const sorted = (axis, most) => drawing.map((corner) => Math.round(clamp(corner[axis], 0, most))).sort((a, b) => a - b);
  const [[left, right], [top, bottom]] = [sorted("x", width), sorted("y", height)];
  return [left, top, right, bottom];
}

/** Makes the page agree with `view` and `drawing`, also after its <main> was replaced. */
export function render() {
  const [sheet, before] = [enlargedSheet(), document.querySelector(".enlarged")];
  document.querySelector(".drawn")?.remove();
  if (before && before !== sheet) {
    before.classList.remove("enlarged", "drawing");
    place(scanOf(before), whole(scanOf(before)));
  }
  const scan = scanOf(sheet);
  if (!scan) return (view = drawing = null);
  const [width, height] = sizeOf(scan);
  Object.assign(view, { x: clamp(view.x, 0, width), y: clamp(view.y, 0, height) });
  sheet.classList.add("enlarged");
  sheet.classList.toggle("drawing", Boolean(drawing));
  place(scan, view);
  if (drawing) {
    const [x, y, right, bottom] = drawnEdges();
    add(scan.querySelector(".leaf"), "rect", { class: "drawn", x, y, width: right - x, height: bottom - y });
  }
}

export function enlarge(sheet) {
  const scan = scanOf(sheet);
  view = scan ? { id: sheet.id, ...whole(scan) } : null;
  drawing = null;
  if (scan) for (const size of ["screen", "full"]) load(scan.dataset.shows, size);
  render();
}

/** Brings a mark to the middle, if only a part of its scan is shown. */
export function centreOn(mark) {
  if (!(view?.zoom > 1 && mark.matches(".mark"))) return;
  const { x, y, width, height } = mark.getBBox();
  Object.assign(view, { x: x + width / 2, y: y + height / 2 });
  render();
}

function zoomBy(factor, around = view) {
  const zoom = clamp(view.zoom * factor, 1, MOST_ZOOM);
  const share = view.zoom / zoom;
  const middle = { x: around.x + (view.x - around.x) * share, y: around.y + (view.y - around.y) * share };
  Object.assign(view, zoom > 1 ? middle : { ...whole(scanOf(enlargedSheet())), turns: view.turns }, { zoom });
}

function finishDrawing() {
  const [left, top, right, bottom] = drawnEdges();
  if (left === right || top === bottom) return;
  const url = enlargedSheet().querySelector("[data-drawn]").dataset.drawn.replace("BOX", [left, top, right, bottom].join("-"));
  drawing = null;
  render();
  dispatchEvent(new CustomEvent("drawn", { detail: url }));
}

const commands = {
  enlarge: (sheet) => enlarge(view ? null : sheet),
  in: () => zoomBy(ZOOM_STEP, chosenPoint()),
  out: () => zoomBy(1 / ZOOM_STEP),
  turn: () => (view.turns = (view.turns + 1) % 4),
  draw(sheet) {
    if (!view) enlarge(sheet);
    const reach = Math.max(...sizeOf(scanOf(sheet))) / view.zoom / 12;
    drawing = drawing ? null : [-1, 1].map((side) => ({ x: view.x + side * reach, y: view.y + side * reach * 0.7 }));
  },
};

function chosenPoint() {
  const box = view.zoom === 1 && enlargedSheet().querySelector("a.mark.chosen")?.getBBox();
  return box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : view;
}

addEventListener("click", ({ target }) => {
  const button = target.closest("[data-view]");
  if (button) commands[button.dataset.view](button.closest(".sheet"));
  else if (!view && target.closest(".scan") && !target.closest("a")) enlarge(target.closest(".sheet"));
  else return;
  render();
});

addEventListener(
  "wheel",
  (event) => {
    if (!event.target.closest(".enlarged .scan")) return;
    event.preventDefault();
    zoomBy(ZOOM_STEP ** clamp(-event.deltaY / 100, -1, 1), onPage(event.clientX, event.clientY));
    render();
  },
  { passive: false },
);

addEventListener("pointerdown", (down) => {
  if (down.button || !down.target.closest(".enlarged .scan")) return;
  down.preventDefault();
  const start = onPage(down.clientX, down.clientY);
  const gesture = new AbortController();
  const during = (type, listener) => addEventListener(type, listener, { signal: gesture.signal });
  if (drawing) drawing = [start, start];
  during("pointermove", ({ clientX, clientY }) => {
    const now = onPage(clientX, clientY);
    if (drawing) drawing[1] = now;
    else Object.assign(view, { x: view.x + start.x - now.x, y: view.y + start.y - now.y });
    render();
  });
  during("pointercancel", () => gesture.abort());
  during("pointerup", () => {
    gesture.abort();
    if (drawing) finishDrawing();
  });
});

const arrow = (right, down) => (event) => {
  if (!view || event.target.matches("input")) return false;
  const pixels = drawing ? 12 : 80;
  const step = stepOnPage(right * pixels, down * pixels);
  for (const point of drawing ? drawing.slice(event.shiftKey ? 1 : 0) : [view]) {
    point.x += step.x;
    point.y += step.y;
  }
  render();
};

/** An action that returns false leaves the key to the browser. */
export const viewerKeys = {
  ArrowLeft: arrow(-1, 0),
  ArrowRight: arrow(1, 0),
  ArrowUp: arrow(0, -1),
  ArrowDown: arrow(0, 1),
  Enter: () => Boolean(drawing) && finishDrawing(),
  Escape() {
    if (!drawing) view = null;
    drawing = null;
    render();
  },
};
