// vcon-js through its public calls: `node shim.cjs PACKAGE_FOLDER`.
const { isUtf8 } = require("node:buffer");
const path = require("node:path");
const { serve, Unsupported } = require("../templates/node/worker.cjs");
const words = require("../shared/scenario-words.json");

const folder = path.resolve(process.argv[2]);
const { Vcon, Party, Dialog } = require(folder);

// buildNew takes no host, and updated_at has no setter.
const KNOWN_WORDS = "format version people exchanges files analyses subject created extensions critical tags terse".split(" ");

function argumentsOf(told, part, terse) {
  const { content, ...rest } = told;
  const fields = Object.fromEntries(Object.entries(rest).map(([word, value]) => [words[part][word] ?? word, value]));
  if (fields.party_history) fields.party_history = fields.party_history.map((event) => argumentsOf(event, "events"));
  if (!content) return fields;
  const { text, hex, json, ...about } = argumentsOf(content, "content");
  if (about.url) throw new Unsupported("the library does not hash");
  if (hex !== undefined) return { ...fields, ...about, body: Buffer.from(hex, "hex").toString("base64url"), encoding: "base64url" };
  const encoding = terse ? {} : { encoding: text === undefined ? "json" : "none" };
  return { ...fields, ...about, body: text ?? json, ...encoding };
}

function dialogOf(fields, way) {
  if (!fields.start) throw new Unsupported("Dialog demands a start");
  if (way !== "addInlineData" || fields.body === undefined) return new Dialog(fields);
  const { body, mediatype, encoding, filename, ...rest } = fields;
  if (!mediatype) throw new Unsupported("addInlineData demands a media type");
  const dialog = new Dialog(rest);
  dialog.addInlineData(body, mediatype, { encoding, filename });
  return dialog;
}

function add(built, story, way) {
  for (const person of story.people) built.addParty(new Party(argumentsOf(person, "people")));
  for (const exchange of story.exchanges) {
    const fields = argumentsOf(exchange, "exchanges", story.terse);
    built.addDialog(dialogOf({ ...fields, type: words.types[exchange.kind] }, way));
  }
  for (const file of story.files) built.addAttachment(argumentsOf(file, "files", story.terse));
  for (const analysis of story.analyses) built.addAnalysis(argumentsOf(analysis, "analyses", story.terse));
  for (const { name, value } of story.tags ?? []) built.addTag(name, value);
  return built;
}

function build(document, { way }) {
  const story = JSON.parse(document);
  const unknown = Object.keys(story).find((word) => !KNOWN_WORDS.includes(word));
  if (unknown) throw new Unsupported(`there is no call for ${unknown}`);
  const built = story.created ? new Vcon({ created_at: story.created }) : Vcon.buildNew();
  if ("subject" in story) built.subject = story.subject;
  for (const name of story.extensions ?? []) built.addExtension(name);
  for (const name of story.critical ?? []) built.addCriticalExtension(name);
  return add(built, story, way).toJson();
}

function load(document) {
  // toString would put U+FFFD in place of other bytes, and the library would get the blame.
  if (!isUtf8(document)) throw new Error("the library takes text, and this is not UTF-8");
  return Vcon.buildFromJson(document.toString());
}

// Its other getters hand back the JSON as it was parsed.
function read(document, { question, name }) {
  const loaded = load(document);
  if (question === "uuid") return JSON.stringify(loaded.uuid);
  if (question === "tag") return JSON.stringify(loaded.getTag(name) ?? null);
  throw new Unsupported(`there is no call for ${question}`);
}

serve(require(path.join(folder, "package.json")).version ?? "", {
  roundtrip: (document) => load(document).toJson(),
  read,
  build,
  append: (document, { addition }) => add(load(document), addition).toJson(),
});
