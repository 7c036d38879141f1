// The forms, and the start of the page.

const SELECTORS = { output_as: "presets", intent: "intents", complexity: "complexities" };
const TYPING_PAUSE_MS = 70;
const STORED = `router playground ${BASE}`;

// The server takes no lone surrogate. One character for one keeps the offsets.
const typed = (id) => byId(id).value.replace(/\p{Surrogate}/gu, "\ufffd");

function readForm() {
  const pins = Object.keys(SELECTORS).map((name) => [name, byId(name).value]);
  return {
    text: typed("text"),
    assistant: typed("previous"),
    pins: Object.fromEntries(pins.filter(([, value]) => value)),
  };
}

/** Put the draft in the form, and show this message. */
function fillForm(shown = chat.draft, scroll = false) {
  byId("text").value = chat.draft.text;
  byId("previous").value = chat.draft.assistant;
  for (const name in SELECTORS) byId(name).value = chat.draft.pins[name] ?? "";
  look(shown, scroll);
}

function play({ messages }, scroll) {
  const all = messages.map(newMessage);
  begin(all.slice(0, -1), all.at(-1));
  fillForm(chat.draft, scroll);
}

function offerChoices() {
  for (const [name, list] of Object.entries(SELECTORS)) {
    // The preset that pins nothing is the Auto that each selector has.
    const choices = catalog[list].filter(({ shape }) => shape !== null);
    const options = choices.map(({ value, label, description = "" }) =>
      Object.assign(new Option(label, value), { title: description }),
    );
    byId(name).append(new Option("Auto", ""), ...options);
  }
  const offered = ({ pins = {} }) =>
    Object.entries(pins).every(([name, pin]) => catalog[SELECTORS[name]].some(({ value }) => value === pin));
  for (const [index, example] of EXAMPLES.filter(({ messages }) => messages.every(offered)).entries()) {
    const name = example.name ?? example.messages.at(-1).text.replaceAll("```", "");
    byId("examples").append(
      el(
        "li",
        "",
        button(`example-${index}`, "", () => play(example, true), el("span", "", name), el("small", "", example.shows)),
      ),
    );
  }
}

byId("form").oninput = () => {
  redraft(readForm(), TYPING_PAUSE_MS);
  look(chat.draft, false);
};
byId("text").onfocus = () => chat.draft.text && look(chat.draft, false);
byId("form").onsubmit = (event) => {
  event.preventDefault();
  if (!chat.draft.text.trim()) return byId("text").focus();
  send();
  fillForm(chat.shown, true);
};
byId("form").onkeydown = (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  byId("form").requestSubmit();
};
byId("take-back").onclick = () => {
  takeBack();
  fillForm();
  byId("text").focus();
};
byId("clear").onclick = () => {
  play({ messages: [{}] });
  byId("text").focus();
};
byId("token-row").onsubmit = (event) => {
  event.preventDefault();
  const token = byId("token").value.trim();
  const valid = /^[!-~]+$/.test(token);
  Object.assign(access, {
    token: valid ? token : "",
    problem: valid ? "" : "A token is printable ASCII with no spaces.",
  });
  resume();
};

// The browser would bring back the form alone, so the form opts out and the whole conversation is kept for Back.
function keep() {
  // A choice that is still on its way will not arrive.
  const plain = (message) => ({ ...message, confirming: {} });
  try {
    sessionStorage.removeItem(STORED);
    sessionStorage.setItem(STORED, JSON.stringify([...chat.sent, chat.draft].map(plain)));
  } catch {
    // Storage is off or full. Back then opens the page afresh.
  }
}

function kept() {
  try {
    return (
      performance.getEntriesByType("navigation")[0].type === "back_forward" &&
      JSON.parse(sessionStorage.getItem(STORED))
    );
  } catch {
    return null;
  }
}

async function start() {
  byId("retry").onclick = start;
  try {
    Object.assign(catalog, await (await request("v1/catalog")).json());
  } catch (error) {
    drawProblem({ problem: error.message });
    byId("retry").hidden = false;
    byId("waiting").hidden = true;
    return;
  }
  if (!byId("main").hidden) return;
  byId("main").hidden = false;
  byId("retry").onclick = resume;
  offerChoices();
  const messages = kept();
  if (messages) begin(messages.slice(0, -1), messages.at(-1));
  else play(EXAMPLES[0]);
  addEventListener("pagehide", keep);
  // A page that the browser kept whole has had its form reset.
  addEventListener("pageshow", () => fillForm(chat.shown));
  fillForm();
}

byId("mode").textContent = FACTS.hasLlm
  ? "It decides as you type, on the local tiers. Send also asks the LLM, if they are unsure."
  : "It decides as you type, on the local tiers. Set ROUTER_LLM to send the unsure cases to a model.";
byId("schema").href = `${BASE}openapi.json`;
byId("waiting").hidden = false;
// In one column, the open list would push the decision off the screen.
byId("gallery").open = !ONE_COLUMN.matches;
start();
