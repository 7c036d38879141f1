// Draw the whole page from the conversation.

const STANCE_NAMES = { accept: "Accepts", decline: "Refuses", defer: "Defers", stop: "Stops" };
const OUTCOMES = { reply: "canned reply", answer: "no work", recall: "no work", work: "work starts" };

const ONE_COLUMN = matchMedia("(max-width: 980px)");

/** `drawn` is the message whose result is on the page. It stays, dimmed, until the wanted one has a result. */
const view = { drawn: null, scrollToResult: false };

function summary(message) {
  if (!message.route) return [el("small", "", calls.has(message) ? "Deciding…" : "Not decided")];
  const [turn, output] = [decisionOf(message, "turn"), outputMade(message)];
  const { item_count: count, time_horizon_days: days } = output ?? {};
  const size = [count && counted(count, "item"), days && counted(days, "day")].filter(Boolean);
  const open = HALVES.some((half) => isOpen(message, half));
  const kind = STANCE_NAMES[turn.stance] ?? headline(turn);
  return [
    el("small", "turn", open || output ? kind : `${kind}: ${OUTCOMES[turn.handling]}`),
    output && el("small", "output", `${output.revises ? "Revises: " : ""}${[headline(output), ...size].join(", ")}`),
    open && el("small", "unsure", "Asks"),
    (message.problem || llmFailure(message)) && el("small", "failed", message.problem ? "Failed" : "LLM failed"),
  ].filter(Boolean);
}

function drawThread(shown) {
  const thread = byId("thread");
  const atEnd = thread.scrollHeight - thread.scrollTop - thread.clientHeight < 2;
  const follow = atEnd || thread.children.length < chat.sent.length;
  const items = chat.sent.map((message, index) => {
    const bubble = button(
      `message-${index}`,
      "bubble",
      () => look(message, true),
      el("bdi", "", message.text),
      el("span", "", ...summary(message)),
    );
    bubble.setAttribute("aria-current", String(message === shown));
    return el(
      "li",
      "",
      message.assistant.trim() && el("p", "", el("b", "", "Assistant "), el("bdi", "", message.assistant)),
      bubble,
    );
  });
  thread.replaceChildren(...items);
  if (follow) thread.scrollTop = thread.scrollHeight;
  byId("take-back").hidden = !chat.sent.length || Boolean(chat.draft.text || chat.draft.assistant);
}

function llmFailure({ route }) {
  const failure = route?.turn.degraded ?? route?.output?.degraded;
  return failure && `The LLM gave no answer (${failure.cause}), so the local guess stands. ${failure.detail}`;
}

function drawProblem(shown) {
  const failed = shown?.problem ? shown : chat.sent.find((message) => message.problem && !message.settled);
  const problem = access.problem || failed?.problem || (shown && llmFailure(shown)) || "";
  say("error", problem);
  byId("alarm").classList.toggle("raised", Boolean(problem));
  byId("retry").hidden = locked() || !failed || failed.settled;
  byId("token-row").hidden = !access.needed;
  byId("token").setAttribute("aria-invalid", String(Boolean(access.problem)));
}

function drawResult(shown) {
  if (!shown || shown.route) view.drawn = shown;
  const { drawn } = view;
  const stale = drawn !== shown;
  const waiting = Boolean(shown) && (calls.has(shown) || Object.keys(shown.confirming).length > 0);
  byId("waiting").hidden = !waiting;
  say("waiting", shown && askingLlm(shown) ? "Asking the LLM…" : "Waiting for the server…");
  byId("result").hidden = !drawn;
  byId("result").classList.toggle("stale", stale);
  byId("result").setAttribute("aria-busy", String(waiting));
  byId("proposals").inert = stale;
  byId("empty").hidden = Boolean(drawn);
  say(
    "empty",
    locked()
      ? "Enter this server's token to begin."
      : "Type a prompt or pick an example. The decision appears as you type.",
  );
  const dropped = shown?.dropped?.join("” and “");
  say(
    "dropped",
    dropped ? `Your choice of “${dropped}” was dropped: the message, its pins or its history changed.` : "",
  );
  if (!drawn) return;
  showResult(drawn);
  const place = drawn === chat.draft ? "in the draft" : `in message ${chat.sent.indexOf(drawn) + 1}`;
  // Each keystroke leaves the result stale for a moment, and the heading should not flicker.
  if (!(stale && waiting)) say("place", stale ? "in an earlier text" : place);
  const spoken = (half) =>
    `${headline(half)}, ${half.needs_confirmation ? "needs confirmation" : `by ${half.source}`}.`;
  const halves = HALVES.map((half) => decisionOf(drawn, half)).filter((half) => half && half.in_scope !== false);
  if (!stale) say("status", halves.map(spoken).join(" "));
}

function draw() {
  const { key } = document.activeElement.dataset;
  const shown = chat.shown?.text.trim() ? chat.shown : chat.sent.at(-1);
  drawThread(shown);
  drawProblem(shown);
  drawResult(shown);
  if (key) document.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
  if (view.scrollToResult && shown?.route) {
    view.scrollToResult = false;
    if (ONE_COLUMN.matches) byId("results").scrollIntoView();
  }
}

/** Show a message's decision. In one column that lies below the form, so a deliberate pick also scrolls to it. */
function look(message, scroll) {
  chat.shown = message;
  view.scrollToResult = scroll;
  draw();
}
