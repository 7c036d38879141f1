// The conversation and the calls that decide it. Nothing here touches the page, but each change ends in `draw()`.

const HALVES = ["turn", "output"];

/** `sent` is the thread, `draft` is what the form holds, and `shown` is the one of them that the person looks at. */
const chat = { sent: [], draft: newMessage({}), shown: null };

/** For each message that is being decided, its AbortController and the promise of its end. */
const calls = new Map();

/**
 * One of the person's messages, as plain data. Deciding it adds `route`, the local `guess` if the LLM was asked,
 * and `problem` if the call failed. The rest is by half: its proposal, the choice that is `confirming`, the choice
 * that was `chosen`, and the decision that this `confirmed`.
 */
function newMessage({ text = "", assistant = "", pins = {} }) {
  const byHalf = { proposals: {}, confirming: {}, chosen: {}, confirmed: {} };
  return { text, assistant, pins, escalate: "never", settled: false, ...byHalf };
}

const decisionOf = (message, half) => message.confirmed[half] ?? message.route?.[half];
const choicesOf = (message) => ({ ...message.chosen, ...message.confirming });
const isOpen = (message, half) => Boolean(decisionOf(message, half)?.needs_confirmation);
const askingLlm = (message) => calls.has(message) && Boolean(message.guess) && message.route === message.guess;

/** The output that a host would have gone on to make, if any. */
function outputMade(message) {
  const [turn, output] = HALVES.map((half) => decisionOf(message, half));
  return output?.in_scope && !["greeting", "status"].includes(turn.kind) ? output : undefined;
}

function bodyOf(message, earlier) {
  const history = [...earlier, { assistant: message.assistant, text: "" }]
    .flatMap(({ assistant, text }) => [
      { role: "assistant", content: assistant },
      { role: "user", content: text },
    ])
    .filter(({ content }) => content.trim());
  const previous = earlier.map(outputMade).findLast(Boolean);
  return { text: message.text, ...message.pins, history, previous, escalate: message.escalate };
}

/** Hanging up also stops the server's work on it. */
function hangUp(message) {
  calls.get(message)?.controller.abort();
  calls.delete(message);
}

/** Decide a message after those before it, as it may revise their output. `pause` gives typing time to go on. */
function decide(message, pause = 0) {
  hangUp(message);
  if (!message.text.trim()) return;
  Object.assign(message, { settled: false, problem: "" });
  const earlier = message === chat.draft ? [...chat.sent] : chat.sent.slice(0, chat.sent.indexOf(message));
  const controller = new AbortController();
  const { signal } = controller;
  const run = async () => {
    await new Promise((resolve) => setTimeout(resolve, pause));
    await Promise.all(earlier.map((each) => calls.get(each)?.end));
    if (signal.aborted || locked()) return;
    let guess;
    for await (const [name, data] of events(await request("v1/events", bodyOf(message, earlier), signal))) {
      if (signal.aborted) return;
      if (name === "error") throw new Error(data.error);
      if (name === "provisional") guess = data;
      if (name === "classification_proposal") message.proposals[data.subject] ??= data;
      else {
        // A question that the person has answered stays as they saw it.
        for (const half of HALVES) if (!(half in choicesOf(message))) delete message.proposals[half];
        Object.assign(message, { route: data, guess, settled: name === "decision" });
      }
      draw();
    }
    if (!message.settled) unreachable();
  };
  const end = run()
    .catch((error) => {
      if (!signal.aborted) Object.assign(message, { settled: false, problem: error.message });
    })
    .finally(() => {
      if (!signal.aborted) calls.delete(message);
      draw();
    });
  calls.set(message, { controller, end });
}

/** Try again whatever has no decision. The draft follows, as what comes before it may change. */
function resume() {
  const undecided = chat.sent.filter((message) => !message.settled && !calls.has(message));
  undecided.forEach((message) => decide(message));
  if (undecided.length || !(chat.draft.settled || calls.has(chat.draft))) redraft(chat.draft);
  draw();
}

/** Replace the draft. A choice about the old one no longer holds, and `dropped` lets the page say so. */
function redraft(fields, pause) {
  const old = chat.draft;
  const chosen = Object.entries(choicesOf(old)).map(
    ([half, choice]) => typeof choice === "string" ? shapeLabel(choice) : readingsOf(old.proposals[half])[choice].label,
  );
  hangUp(old);
  chat.draft = { ...newMessage(fields), dropped: chosen.length ? chosen : fields.text ? old.dropped : undefined };
  if (chat.shown === old) chat.shown = chat.draft;
  decide(chat.draft, pause);
}

/** Start over. The messages are decided on the local tiers, so that an example spends nothing. */
function begin(sent, draft) {
  [...calls.keys()].forEach(hangUp);
  Object.assign(chat, { sent, draft, shown: draft });
  for (const message of [...sent, draft]) {
    if (!message.settled) decide(Object.assign(message, { escalate: "never" }));
  }
}

function send() {
  const message = Object.assign(chat.draft, { escalate: "auto", dropped: undefined });
  chat.sent.push(message);
  Object.assign(chat, { draft: newMessage({}), shown: message });
  decide(message);
}

const takeBack = () => begin(chat.sent.slice(0, -1), chat.sent.at(-1));

const readingsOf = (proposal) => [
  { ...proposal, label: proposal.shape_label ?? proposal.label, description: proposal.content_mode_label },
  ...proposal.alternatives,
];

/** `choice` is the number of a reading, or the name of a shape. */
async function confirmChoice(message, half, choice) {
  const superseded = () => message.confirming[half] !== choice;
  message.confirming[half] = choice;
  message.dropped = undefined;
  if (message.settled) message.problem = "";
  draw();
  try {
    const answer = typeof choice === "string" ? { shape: choice } : { choice };
    const decision = await (await request("v1/confirm", { proposal: message.proposals[half], ...answer })).json();
    if (superseded()) return;
    message.chosen[half] = choice;
    message.confirmed[half] = decision;
    if (chat.sent.includes(message)) redraft(chat.draft);
  } catch (error) {
    if (superseded()) return;
    message.problem = `Your choice was not confirmed. ${error.message}`;
  }
  delete message.confirming[half];
  draw();
}
