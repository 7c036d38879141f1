// Example conversations. All but the last message are sent, and the last waits in the form. The first opens the page.

const EXAMPLES = [
  {
    name: "A whole conversation",
    shows: "the tour",
    messages: [
      { assistant: "The login test fails. Shall I fix it?", text: "yes please" },
      { assistant: "I'm fixing it now.", text: "wait, stop" },
      { assistant: "Stopped. Shall I undo my changes?", text: "no thanks" },
      { text: "Plan a 5 day trip to Lisbon" },
      { text: "make it 3 days" },
      { text: "Write 10 blogs for my site" },
    ],
  },
  { shows: "a follow-up", messages: [{ text: "Write 10 blogs on AI safety" }, { text: "make it 5, on a calendar" }] },
  {
    shows: "no consent yet",
    messages: [{ assistant: "The table is unused. Shall I drop it?", text: "sure, tomorrow" }],
  },
  { shows: "extra fields", messages: [{ text: "Plan a 5 day trip to Lisbon with costs" }] },
  { shows: "a pin", messages: [{ text: "Ideas for our spring newsletter", pins: { output_as: "calendar" } }] },
  { shows: "polite request", messages: [{ text: "can you add tests?" }] },
  { shows: "question", messages: [{ text: "why is this slow?" }] },
  { shows: "no AI needed", messages: [{ text: "thanks, that works!" }] },
  { shows: "pasted error", messages: [{ text: "fix this\n```\nTypeError: x is not a function\n```" }] },
];
