// A decision's path through the tiers. Each step is [name, state, what happened, what the tier is].

const NOT_NEEDED = ["idle", "Not needed"];
const ABOUT_MATRIX = "The matrix lists the shapes that suit each intent.";

const headline = (decision) => (decision.kind ? capital(decision.kind) : shapeLabel(decision.shape));
const entries = (contentMode) => (contentMode ? "items" : "steps");

/** What the gate saw: the decision before the LLM or the person had a say. */
const localOf = (message, half) => message.guess?.[half] ?? message.route[half];

/** What the shipped weights leave unsure is decided again by any learnt ones and the encoder, at their own gate. */
const gatesOf = (local) => (local.confident && !local.evidence.some(fromEncoder) ? FACTS.gate : FACTS.lastGate);
const gateOf = (local, half) => gatesOf(local)[local.kind === "action" ? "action" : half];

function path(message, half) {
  const decision = message.route[half];
  const local = localOf(message, half);
  const pins = decision.pinned ?? [];
  const verdict = ["decided", `${local.confident ? "Decided" : "Best guess"}: ${headline(local)}`];
  const hits = ruleHits(local).length;
  return [
    half === "output" && [
      "Pins",
      local.source === "pinned" ? "decided" : pins.length ? "ran" : "idle",
      pins.length ? `Fixed ${pins.join(", ")}` : "None",
    ],
    ["Rules", ...(local.source === "rules" ? verdict : ["ran", hits ? counted(hits, "hit") : "No hits"])],
    ...modelSteps(local, half, verdict),
    ["LLM", ...llmStep(message, decision, local)],
    half === "output" && ["Matrix", ...matrixStep(decision), ABOUT_MATRIX],
    ["Person", ...personStep(message, half)],
  ].filter(Boolean);
}

/** The classifier and the gate. If the encoder is on, it gets what that gate stops, and the gate is tried again. */
function modelSteps(local, half, verdict) {
  const gate = ["Gate", ...gateStep(local, half)];
  if (local.source === "classifier" && local.evidence.some(fromEncoder)) {
    return [["Classifier", "ran", "No sure answer"], ["Gate", "doubt", "Not passed"], ["Encoder", ...verdict], gate];
  }
  const classifier = { classifier: verdict, default: ["ran", "No evidence, so the default"] }[local.source];
  const modeWasOpen = local.pinned?.includes("shape") && local.scores.content_mode < 1;
  const otherwise = modeWasOpen ? ["ran", "Weighed items against steps"] : NOT_NEEDED;
  const encoder = ["Encoder", ...(local.confident ? NOT_NEEDED : ["ran", "Gave no answer of its own"])];
  return [["Classifier", ...(classifier ?? otherwise)], gate, FACTS.hasEncoder && encoder];
}

function gateStep(local, half) {
  if (local.confident) return ["passed", "Passed"];
  if (local.ambiguous) return ["doubt", "Unsure: two readings stand"];
  if (local.confidence < gateOf(local, half))
    return ["doubt", `Unsure: ${percent(local.confidence)} is below the gate`];
  if (local.confidence - (local.alternatives[0]?.confidence ?? 0) < FACTS.nearTie)
    return ["doubt", "Unsure: a near tie"];
  // Confidence is not all that the gate asks for, and the reasoning names what is missing.
  return ["doubt", `Past the gate, yet unsure. ${local.reasoning}`];
}

function llmStep(message, decision, local) {
  if (decision.degraded) return ["failed", `No answer (${decision.degraded.cause}), so the guess stands`];
  if (decision.source === "llm") return llmAnswer(decision);
  if (local.confident) return NOT_NEEDED;
  if (local.in_scope === false) return ["idle", "Not asked: no shape could hold it"];
  if (!FACTS.hasLlm) return ["idle", "None is set up"];
  if (askingLlm(message)) return ["waiting", "Asking…"];
  if (message === chat.draft) return ["idle", "Press Send to ask"];
  if (!message.settled) return ["idle", "No answer has arrived"];
  return ["idle", message.escalate === "never" ? "Not asked: this message stayed local" : "Not asked"];
}

/** What the LLM itself said: not a shape that a pin fixed, nor one that the matrix put in place of its own. */
function llmAnswer(decision) {
  const { corrections = [], pinned = [] } = decision;
  const said = { ...decision, ...Object.fromEntries(corrections.map(({ field, before }) => [field, before])) };
  const cached = decision.cached ? ", cached" : "";
  if (corrections.length) return ["ran", `Answered: ${headline(said)} (${entries(said.content_mode)}${cached})`];
  const answer = pinned.includes("shape") ? `${entries(said.content_mode)}, for the pinned shape` : headline(said);
  return ["decided", `Decided: ${answer} (${percent(decision.confidence)} reliable${cached})`];
}

function matrixStep(decision) {
  const { corrections, intent, shape, content_mode } = decision;
  const notes = corrections.map(
    ({ field, before, after, reason }) => `Changed ${field} from ${before} to ${after}. ${reason}`,
  );
  // Only the caller can take a decision outside the matrix.
  if (!suits(decision))
    notes.push(`Overridden by a pin: ${shape} with ${entries(content_mode)} does not suit ${intent}.`);
  return notes.length ? ["doubt", notes.join(" ")] : ["ran", `Valid for ${intent}`];
}

function personStep(message, half) {
  if (message.confirmed[half]) return ["decided", `Chose: ${headline(message.confirmed[half])}`];
  return message.proposals[half] ? ["doubt", "Asked above"] : ["idle", "Not asked"];
}
