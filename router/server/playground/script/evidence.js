// The rules' hits, marked in the message.

const SHOWN_AROUND_EVIDENCE = 160;

const fromEncoder = (hit) => FACTS.hasEncoder && hit.rule === "encoder";
const ruleHits = (decision) => (decision?.evidence ?? []).filter((hit) => !fromEncoder(hit));

function showEvidence({ text, route }) {
  const hits = HALVES.flatMap((half) => ruleHits(route[half]).map((hit) => ({ ...hit, half })));
  // The offsets count code points, and a JavaScript string counts UTF-16 units.
  const points = Array.from(text);
  const edges = [...new Set([0, points.length, ...hits.flatMap((hit) => [hit.start, hit.end])])].sort((a, b) => a - b);
  const marks = [];
  const pieces = edges.slice(1).map((end, index) => {
    const start = edges[index];
    const over = hits.filter((hit) => hit.start <= start && end <= hit.end);
    const content = shortened(points, start, end);
    if (!over.length) return el("span", "", ...content);
    const mark = el("mark", [...new Set(over.map((hit) => hit.half))].join(" "), ...content);
    mark.title = over.map((hit) => hit.rule).join(", ");
    marks.push({ mark, over });
    return mark;
  });
  byId("marked").replaceChildren(...pieces);
  byId("marked").classList.toggle("long", points.length > 140 || text.includes("\n"));

  const light = (hit) => marks.forEach(({ mark, over }) => mark.classList.toggle("lit", over.includes(hit)));
  const items = hits.map((hit) => {
    const quoted = Array.from(hit.text);
    const words = quoted.slice(0, 32).join("") + (quoted.length > 32 ? "…" : "");
    const item = el("li", hit.half, el("code", "", hit.rule), el("bdi", "", words));
    item.dataset.rule = hit.rule;
    item.onpointerenter = () => light(hit);
    item.onpointerleave = () => light(null);
    return item;
  });
  byId("hits").replaceChildren(...(items.length ? items : [el("li", "", "No rule found anything here.")]));
}

function shortened(points, start, end) {
  const part = (from, to) => points.slice(from, to).join("");
  const hidden = end - start - 2 * SHOWN_AROUND_EVIDENCE;
  if (hidden < SHOWN_AROUND_EVIDENCE) return [part(start, end)];
  const gap = el("span", "elided", ` … ${counted(hidden, "character")} … `);
  return [part(start, start + SHOWN_AROUND_EVIDENCE), gap, part(end - SHOWN_AROUND_EVIDENCE, end)];
}
