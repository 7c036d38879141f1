// Talking to the server.

// The app may be mounted under any prefix, and reached with or without its last slash.
const BASE = location.origin + location.pathname.replace(/\/?$/, "/");

/** `token` is the one that the person last submitted. A refused one is dropped, so it is tried only once. */
const access = { needed: FACTS.needsToken, token: "", problem: "" };
const locked = () => access.needed && !access.token;

async function request(path, body, signal) {
  const { token } = access;
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const reply = await fetch(BASE + path, { ...post, signal }).catch(unreachable);
  if (reply.ok) return reply;
  if (reply.status === 401 && token === access.token) {
    Object.assign(access, { needed: true, token: "", problem: "The server did not accept that token." });
  }
  const { error } = await reply.json().catch(() => ({}));
  throw new Error(error ?? `The server answered with status ${reply.status}.`);
}

function unreachable() {
  throw new Error("The server cannot be reached. Is it still running?");
}

async function* events(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(unreachable);
  let rest = "";
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/^event: (.*)\ndata: (.*)$/);
      yield [name, JSON.parse(data)];
    }
  }
}

/** The reply of /v1/catalog. The page knows no shape, intent or preset but these. */
const catalog = {};

const shapeLabel = (shape) => catalog.shapes.find(({ value }) => value === shape)?.label ?? shape;
const suits = ({ intent, shape, content_mode }) =>
  catalog.matrix[intent]?.[content_mode ? "items" : "steps"].includes(shape);
