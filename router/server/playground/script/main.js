const byId = (id) => document.getElementById(id);
const FACTS = JSON.parse(byId("facts").textContent);
// The app may be mounted under any prefix, and reached with or without its last slash.
const BASE = location.origin + location.pathname.replace(/\/?$/, "/");
const SELECTORS = ["output_as", "intent", "complexity"];
const TYPING_PAUSE_MS = 70;
const SHOWN_AROUND_EVIDENCE = 160;

const EXAMPLES = [
  { text: "Write 10 blogs for my site", shows: "two readings" },
  { text: "Write 10 blogs on AI safety", shows: "one reading" },
  { text: "Plan a 5 day trip to Lisbon with costs", shows: "extra fields" },
  { text: "Make a monthly budget for a family of four", shows: "a shape" },
  { text: "Ideas for our spring newsletter", output_as: "calendar", shows: "a pin" },
  { text: "can you add tests?", shows: "polite request" },
  { text: "why is this slow?", shows: "question" },
  { text: "go ahead", previous: "The login test fails. Shall I fix it?", shows: "needs history" },
  { text: "sure, tomorrow", previous: "The table is unused. Shall I drop it?", shows: "no consent yet" },
  { text: "thanks, that works!", shows: "no AI needed" },
  { text: "fix this\n```\nTypeError: x is not a function\n```", shows: "pasted error" },
];
const HANDLING = {
  reply: "a canned reply, with no AI",
  answer: "a short call that changes nothing",
  recall: "answer from the existing context",
  work: "the full tool loop",
};
const STANCES = {
  accept: "gives leave to do it now",
  decline: "turns the offer down",
  defer: "puts the work off",
  stop: "halt the work under way",
};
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

// --- Building the page. Strings only ever become text nodes.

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
  path.setAttribute("d", ICONS[name] ?? ICONS.document);
  svg.append(path);
  return svg;
}

const percent = (share) => `${+(share * 100).toFixed(1)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const capital = (word) => word[0].toUpperCase() + word.slice(1);
const headline = (decision) => (decision.kind ? capital(decision.kind) : FACTS.shape[decision.shape].label);

// --- Evidence

function showEvidence({ text, route }) {
  const hits = ["turn", "output"].flatMap((half) => (route[half]?.evidence ?? []).map((hit) => ({ ...hit, half })));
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

// --- The path through the tiers. Each step is [name, state, what happened].

/** What the gate saw: the decision before the LLM or the person had a say. */
const localOf = (view, half) => view.guess?.[half] ?? view.route[half];

function path(view, half) {
  const decision = view.route[half];
  const local = localOf(view, half);
  const pins = decision.pinned ?? [];
  const settled = (tier) => local.source === tier;
  const verdict = `${local.confident ? "Decided" : "Best guess"}: ${headline(local).toLowerCase()}`;
  const hits = local.evidence.length ? counted(local.evidence.length, "hit") : "No hits";
  const classifier = {
    classifier: ["decided", verdict],
    default: ["ran", "No evidence, so the default"],
  }[local.source] ?? ["idle", "Not needed"];
  return [
    half === "output" && [
      "Pins",
      settled("pinned") ? "decided" : pins.length ? "ran" : "idle",
      pins.length ? `Fixed ${pins.join(", ")}` : "None",
    ],
    ["Rules", ...(settled("rules") ? ["decided", verdict] : ["ran", hits])],
    ["Classifier", ...classifier],
    ["Gate", ...gateStep(local, half)],
    ["LLM", ...llmStep(view, decision, local)],
    half === "output" && ["Matrix", ...matrixStep(decision)],
    ["Person", ...personStep(view, half)],
  ].filter(Boolean);
}

const gateOf = (local, half) => FACTS.gate[local.kind === "action" ? "action" : half];

function gateStep(local, half) {
  const low = ["intent", "complexity"].find((label) => local.scores[label] < FACTS.gate[label]);
  if (local.confident) return ["passed", "Passed"];
  if (local.ambiguous) return ["doubt", "Unsure: two readings stand"];
  if (local.confidence < gateOf(local, half)) return ["doubt", `Unsure: ${percent(local.confidence)} is below the gate`];
  if (local.confidence - (local.alternatives[0]?.confidence ?? 0) < FACTS.nearTie) return ["doubt", "Unsure: a near tie"];
  // Work and a canned reply need positive evidence too, and the reasoning names what is missing.
  if (half === "turn") return ["doubt", `Past the gate, yet unsure. ${local.reasoning}`];
  return ["doubt", low ? `Unsure of the ${low}` : "Unsure: too little evidence"];
}

function llmStep(view, decision, local) {
  if (decision.degraded) return ["failed", `No answer (${decision.degraded.cause}), so the guess stands`];
  if (decision.source === "llm") {
    const how = `${percent(decision.confidence)} reliable${decision.cached ? ", cached" : ""}`;
    return ["decided", `Decided: ${headline(decision).toLowerCase()} (${how})`];
  }
  if (local.confident) return ["idle", "Not needed"];
  if (local.in_scope === false) return ["idle", "Not asked: no shape could hold it"];
  if (!FACTS.hasLlm) return ["idle", "None is set up"];
  if (view.waiting) return ["waiting", "Asking…"];
  return ["idle", view.submitted ? "Not asked" : "Press “Route it” to ask"];
}

function matrixStep({ corrections, intent }) {
  const changes = corrections.map(({ field, before, after, reason }) => `Changed ${field} from ${before} to ${after}: ${reason}`);
  return changes.length ? ["doubt", changes.join(" ")] : ["ran", `Valid for ${intent}, no corrections`];
}

function personStep(view, half) {
  if (view.confirmed[half]) return ["decided", `Chose: ${headline(view.confirmed[half]).toLowerCase()}`];
  return view.route[half].needs_confirmation && !view.waiting ? ["doubt", "Asked above"] : ["idle", "Not asked"];
}

// --- The decisions

function factsOf(decision) {
  if (decision.kind) {
    return [
      ["stance", decision.stance && `${decision.stance}: ${STANCES[decision.stance]}`],
      ["action_type", decision.action_type],
      ["reposted", decision.reposted || null],
      ["handling", `${decision.handling}: ${HANDLING[decision.handling]}`],
    ];
  }
  return [
    ["in_scope", decision.in_scope === false ? "false: no shape could hold it" : null],
    ["revises", decision.revises || null],
    ["intent", decision.intent],
    ["shape", decision.shape],
    ["content_mode", decision.content_mode],
    ["complexity", decision.complexity],
    ["count", decision.item_count],
    ["horizon", decision.time_horizon_days && counted(decision.time_horizon_days, "day")],
    ["scheduler", decision.scheduler],
    ...decision.custom_properties.map(({ name, type }) => ["field", `${name} (${type})`]),
  ];
}

function meter(decision, half) {
  const gate = gateOf(decision, half);
  const track = el("div", "track", el("div", "fill"), el("div", "tick"));
  track.style.setProperty("--value", percent(decision.confidence));
  track.style.setProperty("--gate", percent(gate));
  const figure = (name, share) => el("span", "", `${name} `, el("b", "", percent(share)));
  const name = decision.kind === "action" ? "Action gate" : "Gate";
  return el("div", "meter", el("p", "", figure("Local confidence", decision.confidence), figure(name, gate)), track);
}

function showDecision(view, half, title, question) {
  const decision = view.confirmed[half] ?? view.route[half];
  const heading = el("div", "heading", el("h2", "", `${title} `, el("span", "", question)));
  if (!decision) {
    const why = "Nothing. The message asks for no answer and no work, so no generation is spent on it.";
    return byId(half).replaceChildren(heading, el("p", "absent", why));
  }
  const sure = decision.confident && !decision.ambiguous;
  const state = decision.source === "user" ? "Confirmed" : sure ? "Sure" : decision.ambiguous ? "Ambiguous" : "Unsure";
  heading.append(el("span", `badge ${sure ? "sure" : "unsure"}`, state));
  const facts = factsOf(decision)
    .filter(([, value]) => value != null)
    .map(([name, value]) => el("div", "", el("dt", "", name), el("dd", "", String(value))));
  const steps = path(view, half).map(([name, state, note]) => el("li", state, el("b", "", name), el("span", "", note)));
  const answer = el("div", "", el("h3", "", headline(decision)), el("p", "", decision.reasoning));
  byId(half).replaceChildren(
    heading,
    el("div", "answer", icon(decision.kind ?? decision.shape), answer),
    el("dl", "facts", ...facts),
    meter(localOf(view, half), half),
    el("ol", "path", ...steps),
  );
}

function showDecisions(view) {
  showDecision(view, "turn", "Turn", "What should a chat host do?");
  showDecision(view, "output", "Output", "What should an engine make?");
  const route = { ...view.route, ...view.confirmed };
  const halves = [route.turn, route.output].filter(Boolean);
  route.needs_confirmation = halves.some((half) => half.needs_confirmation);
  byId("json").textContent = JSON.stringify(route, null, 2);
  const spoken = (half) => `${headline(half)}, ${half.needs_confirmation ? "needs confirmation" : `by ${half.source}`}.`;
  byId("status").textContent = halves.map(spoken).join(" ");
}

// --- Proposals

function proposalPanel(view, data) {
  const half = data.subject;
  const note = el("span", "", "A wrong guess costs a generation. Asking costs a click.");
  const question = half === "turn" ? "What should the assistant do?" : "Which did you mean?";
  const asker = half === "turn" ? " asks a chat host" : " asks a generation engine";
  const own = { ...data, label: data.shape_label ?? data.label, description: data.content_mode_label };
  const cards = [own, ...data.alternatives].map((reading, choice) => {
    const card = el(
      "button",
      "card",
      icon(reading.shape ?? reading.kind),
      el("small", "", choice ? "" : "Proposed"),
      el("strong", "", reading.label),
      el("span", "", reading.description),
    );
    card.setAttribute("aria-pressed", "false");
    card.onclick = () =>
      reporting(view, async () => {
        view.picked[half] = card;
        const proposal = { type: "classification_proposal", data };
        const decision = await (await post("v1/confirm", { proposal, choice }, view.signal)).json();
        if (view.signal.aborted || view.picked[half] !== card) return;
        view.confirmed[half] = decision;
        // The cards stay, so the focus does, and the person can change their mind.
        cards.forEach((each) => each.setAttribute("aria-pressed", String(each === card)));
        panel.classList.add("answered");
        note.textContent = "Confirmed. The host can go on.";
        showDecisions(view);
      });
    return card;
  });
  const heading = el("div", "heading", el("h2", "", question, el("span", "", asker)), note);
  const panel = el("section", `panel proposal ${half}`, heading, el("div", "cards", ...cards));
  panel.setAttribute("aria-label", question);
  return panel;
}

function show(view) {
  const { turn, output, usage } = view.route;
  const elapsed = turn.elapsed_ms + (output?.elapsed_ms ?? 0);
  const spent = usage ? counted(usage.input_tokens + usage.output_tokens, "LLM token") : "no LLM call";
  byId("cost").textContent = view.waiting ? "Asking the LLM…" : `${elapsed.toFixed(elapsed < 10 ? 2 : 0)} ms, ${spent}`;
  showEvidence(view);
  showDecisions(view);
  byId("proposals").replaceChildren();
  reveal("result");
}

function reveal(shown) {
  for (const id of ["result", "empty", "error"]) byId(id).hidden = id !== shown;
}

// --- Talking to the server

async function post(path, body, signal) {
  const token = byId("token").value.trim();
  if (/[^!-~]/.test(token)) throw new Error("A token is printable ASCII with no spaces.");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const reply = await fetch(BASE + path, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(() => {
    throw new Error("The server cannot be reached. Is it still running?");
  });
  if (reply.ok) return reply;
  if (reply.status === 401) {
    byId("token-row").hidden = false;
    throw new Error("The server did not accept that token.");
  }
  const { error } = await reply.json().catch(() => ({}));
  throw new Error(error ?? `The server answered with status ${reply.status}.`);
}

async function* events(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (.*)\ndata: (.*)$/);
      yield [name, JSON.parse(data)];
    }
  }
}

async function reporting(view, work) {
  try {
    await work();
  } catch (error) {
    if (view.signal.aborted) return;
    byId("error").textContent = error.message;
    reveal("error");
  }
}

let latest = new AbortController();
let pause;

/** Whatever is under way is about an older text. Hanging up also stops the server's work on it. */
function dropEarlier() {
  clearTimeout(pause);
  latest.abort();
  latest = new AbortController();
}

// The server takes no lone surrogate. One character for one keeps the offsets.
const typed = (id) => byId(id).value.replace(/\p{Surrogate}/gu, "\ufffd");

function decide({ submitted = false } = {}) {
  dropEarlier();
  const view = { text: typed("text"), submitted, signal: latest.signal, picked: {}, confirmed: {} };
  const body = { text: view.text, escalate: submitted ? "auto" : "never" };
  for (const name of SELECTORS) {
    if (byId(name).classList.toggle("pinned", byId(name).value !== "auto")) body[name] = byId(name).value;
  }
  if (typed("previous").trim()) body.history = [{ role: "assistant", content: typed("previous") }];
  EXAMPLES.forEach(({ text }, index) => exampleButtons[index].setAttribute("aria-current", String(text === view.text)));

  const locked = FACTS.needsToken && !byId("token").value.trim();
  if (locked || !view.text.trim()) {
    byId("empty").textContent = locked
      ? "Enter this server's token to begin."
      : "Type a prompt or pick an example. The decision appears as you type.";
    return reveal("empty");
  }
  reporting(view, async () => {
    for await (const [name, data] of events(await post("v1/events", body, view.signal))) {
      if (view.signal.aborted) return;
      if (name === "error") throw new Error(data.error);
      if (name === "provisional") show(Object.assign(view, { route: data, guess: data, waiting: true }));
      if (name === "decision") show(Object.assign(view, { route: data, waiting: false }));
      if (name === "classification_proposal") byId("proposals").append(proposalPanel(view, data));
    }
  });
}

// --- The form

for (const name of SELECTORS) {
  for (const [value, { label, description }] of Object.entries({ auto: { label: "Auto" }, ...FACTS[name] })) {
    byId(name).append(Object.assign(new Option(label, value), { title: description ?? "" }));
  }
}

const exampleButtons = EXAMPLES.map((example) => {
  const button = el("button", "", el("span", "", example.text.replaceAll("```", "")), el("small", "", example.shows));
  button.type = "button";
  button.onclick = () => {
    for (const id of ["text", "previous"]) byId(id).value = example[id] ?? "";
    for (const name of SELECTORS) byId(name).value = example[name] ?? "auto";
    decide();
  };
  byId("examples").append(el("li", "", button));
  return button;
});

byId("form").oninput = () => {
  dropEarlier();
  pause = setTimeout(decide, TYPING_PAUSE_MS);
};
byId("form").onsubmit = (event) => {
  event.preventDefault();
  decide({ submitted: true });
};
byId("form").onkeydown = (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  byId("form").requestSubmit();
};

byId("mode").textContent = FACTS.hasLlm
  ? "Typing uses the local tiers only. This button also asks the LLM, if they are unsure."
  : "It decides as you type, on the local tiers. Set ROUTER_LLM to send the unsure cases to a model.";
byId("schema").href = `${BASE}openapi.json`;
byId("token-row").hidden = !FACTS.needsToken;
// In one column, the open list would push the decision off the screen.
byId("gallery").open = matchMedia("(min-width: 981px)").matches;
decide();
