// One message's two decisions, and the questions that they put to the person.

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
const SCHEDULERS = {
  DAG: "place entries by what they depend on",
  SLOT: "place entries in time slots",
  PASS: "give entries no times",
};
const ABOUT_GATE = "The gate is the confidence that a local answer needs to stand without the LLM.";

/** Each fact is [name, value, what that means]. */
function factsOf(decision) {
  if (decision.kind) {
    return [
      ["stance", decision.stance, STANCES[decision.stance]],
      ["action_type", decision.action_type],
      ["reposted", decision.reposted || null],
      ["handling", decision.handling, HANDLING[decision.handling]],
    ];
  }
  return [
    ["in_scope", decision.in_scope ? null : false, "the labels are only a guess"],
    ["revises", decision.revises || null, "keeps all that it does not change"],
    ["intent", decision.intent],
    ["shape", decision.shape],
    ["complexity", decision.complexity],
    ["count", decision.item_count],
    ["horizon", decision.time_horizon_days && counted(decision.time_horizon_days, "day")],
    ...decision.custom_properties.map(({ name, type }) => ["field", `${name} (${type})`]),
    [
      "content_mode",
      decision.content_mode,
      decision.content_mode ? "entries are the things asked for" : "entries are steps to take",
    ],
    ["scheduler", decision.scheduler, SCHEDULERS[decision.scheduler]],
  ];
}

function meter(decision, half) {
  const gate = gateOf(decision, half);
  const track = el("div", "track", el("div", "fill"), el("div", "tick"));
  track.style.setProperty("--value", percent(decision.confidence));
  track.style.setProperty("--gate", percent(gate));
  const figure = (name, share) => el("span", "", `${name} `, el("b", "", percent(share)));
  const figures = [
    figure("Local confidence", decision.confidence),
    figure(decision.kind === "action" ? "Action gate" : "Gate", gate),
  ];
  return el("div", "meter", el("p", "", ...figures), track, el("small", "", ABOUT_GATE));
}

function showDecision(message, half, title, question) {
  const decision = decisionOf(message, half);
  const heading = el("div", "heading", el("h2", "", `${title} `, el("span", "", question)));
  if (!decision) {
    const why = "Nothing. The message asks for no answer and no work, so no generation is spent on it.";
    return byId(half).replaceChildren(heading, el("p", "absent", why));
  }
  const sure = decision.confident && !decision.ambiguous;
  const state = decision.source === "user" ? "Confirmed" : sure ? "Sure" : decision.ambiguous ? "Ambiguous" : "Unsure";
  const outside = decision.in_scope === false;
  heading.append(el("span", `badge ${outside ? "" : sure ? "sure" : "unsure"}`, outside ? "Out of scope" : state));
  const facts = factsOf(decision)
    .filter(([, value]) => value != null)
    .map(([name, value, about]) =>
      el("div", "", el("dt", "", name), el("dd", "", el("b", "", String(value)), about && `: ${about}`)),
    );
  const steps = path(message, half).map(([name, state, note, about]) =>
    el("li", state, el("b", "", name), el("span", "", note, about && el("small", "", about))),
  );
  const answer = el(
    "div",
    "",
    el("h3", "", outside ? "Nothing to lay out" : headline(decision)),
    el("p", "", decision.reasoning),
  );
  byId(half).replaceChildren(
    heading,
    el("div", "answer", !outside && icon(decision.kind ?? decision.shape), answer),
    el("dl", "facts", ...facts),
    meter(localOf(message, half), half),
    el("ol", "path", ...steps),
  );
}

function proposalNote(message, half, past) {
  if (half in message.confirming) return "Confirming…";
  if (message.confirmed[half]) {
    if (HALVES.some((each) => isOpen(message, each))) return "Confirmed. The other question is still open.";
    return message.settled ? "Confirmed. The host can go on." : "Confirmed.";
  }
  return past
    ? "The conversation went on without an answer."
    : "A wrong guess costs a generation. Asking costs a click.";
}

/** Whether the pins leave this shape open, as `confirm` takes no other. */
function mayChoose({ value, content_mode: forced }, { pinned, shape, shapes, content_mode }) {
  const modeFits = !pinned.includes("content_mode") || [null, content_mode].includes(forced);
  return modeFits && (pinned.includes("shape") ? value === shape : (shapes?.includes(value) ?? true));
}

/** A selector of the open shapes that have no card. */
function otherShapes(message, disabled) {
  const proposal = message.proposals.output;
  const offered = readingsOf(proposal).map(({ shape }) => shape);
  const options = catalog.shapes
    .filter((shape) => !offered.includes(shape.value) && mayChoose(shape, proposal.decision))
    .map(({ label, value }) => new Option(label, value));
  const select = el("select", "other", new Option("Something else…", ""), ...options);
  select.value = options.find(({ value }) => value === choicesOf(message).output)?.value ?? "";
  select.dataset.key = "output-other";
  select.setAttribute("aria-label", "Something else");
  const onchange = () => select.value && confirmChoice(message, "output", select.value);
  return Object.assign(select, { disabled, onchange, hidden: !options.length });
}

function proposalPanel(message, half) {
  // Later messages were decided on this one as it stands.
  const past = message !== chat.draft && message !== chat.sent.at(-1);
  const question = half === "turn" ? "What should the assistant do?" : "Which did you mean?";
  const asker = half === "turn" ? " asks a chat host" : " asks a generation engine";
  const cards = readingsOf(message.proposals[half]).map((reading, choice) => {
    const card = button(
      `${half}-${choice}`,
      "card",
      () => confirmChoice(message, half, choice),
      icon(reading.shape ?? reading.kind),
      el("small", "", choice ? "" : "Proposed"),
      el("strong", "", reading.label),
      el("span", "", reading.description),
    );
    card.setAttribute("aria-pressed", String(message.chosen[half] === choice));
    return Object.assign(card, { disabled: past });
  });
  const heading = el(
    "div",
    "heading",
    el("h2", "", question, el("span", "", asker)),
    el("span", "", proposalNote(message, half, past)),
  );
  const panel = el("section", `panel proposal ${half}`, heading, el("div", "cards", ...cards));
  if (half === "output") panel.append(otherShapes(message, past));
  panel.classList.toggle("answered", half in message.confirmed);
  panel.setAttribute("aria-label", question);
  return panel;
}

function showResult(message) {
  const { turn, output, usage } = message.route;
  const elapsed = turn.elapsed_ms + (output?.elapsed_ms ?? 0);
  const spent = usage ? counted(usage.input_tokens + usage.output_tokens, "LLM token") : "no LLM tokens";
  byId("cost").textContent = askingLlm(message)
    ? "Asking the LLM…"
    : `${elapsed.toFixed(elapsed < 10 ? 2 : 0)} ms, ${spent}`;
  showEvidence(message);
  byId("proposals").replaceChildren(
    ...HALVES.filter((half) => message.proposals[half]).map((half) => proposalPanel(message, half)),
  );
  showDecision(message, "turn", "Turn", "What should a chat host do?");
  showDecision(message, "output", "Output", "What should an engine make?");
  const needs_confirmation = HALVES.some((half) => isOpen(message, half));
  byId("json").textContent = JSON.stringify({ ...message.route, ...message.confirmed, needs_confirmation }, null, 2);
}
