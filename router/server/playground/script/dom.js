// Building the page. Strings only ever become text nodes.

const byId = (id) => document.getElementById(id);
const FACTS = JSON.parse(byId("facts").textContent);

const ICONS = {
  project: "M3 4h7v5H3zM14 15h7v5h-7zM6.5 9v8.5H14M10 6.5h7.5V15",
  schedule: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2",
  itinerary: "M12 21s7-6 7-11a7 7 0 0 0-14 0c0 5 7 11 7 11zM12 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  calendar: "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4M8 14h2M14 14h2M8 17h2",
  routine: "M4 12V9a3 3 0 0 1 3-3h13l-3-3M20 12v3a3 3 0 0 1-3 3H4l3 3",
  budget: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 3v9h9M12 12l-6 6.5",
  curriculum: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1zM12 6v14",
  checklist: "M3 6l1.5 1.5L7 5M3 12l1.5 1.5L7 11M3 18l1.5 1.5L7 17M11 6h10M11 12h10M11 18h10",
  comparison: "M3 5h18v14H3zM12 5v14M3 10h18",
  tracker: "M3 4h4v16H3zM10 4h4v10h-4zM17 4h4v6h-4z",
  document: "M5 3h10l4 4v14H5zM9 9h3M9 13h6M9 17h6",
  greeting: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM8 14c2 3 6 3 8 0M9 9v1M15 9v1",
  status: "M3 12h4l3-7 4 14 3-7h4",
  question: "M4 4h16v13h-9l-4 4v-4H4zM10 9a2 2 0 1 1 2 2v.5M12 14v.1",
  action: "M13 3 5 14h6l-1 7 9-11h-7z",
};

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child != null && child !== false));
  return node;
}

function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", Object.hasOwn(ICONS, name) ? ICONS[name] : ICONS.document);
  svg.append(path);
  return svg;
}

const percent = (share) => `${+(share * 100).toFixed(1)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** A button that keeps the focus through a redraw, if the next one has the same key. */
function button(key, className, onclick, ...children) {
  const node = Object.assign(el("button", className, ...children), { type: "button", onclick });
  node.dataset.key = key;
  return node;
}

/** A screen reader speaks a live region at each write, even of the same words. */
function say(id, words) {
  if (byId(id).textContent !== words) byId(id).textContent = words;
}
