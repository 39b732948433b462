// Implementations with and without faults, for both the runner and the harness.
//   node doubles.cjs NAME                               serves one as a worker
//   node doubles.cjs NAME CLAIMS large|small FOLDER...  prints the harness's results
const { createHash } = require("node:crypto");
const { gunzipSync } = require("node:zlib");
const { serve } = require("../../adapters/templates/node/worker.cjs");
const { score } = require("./harness.cjs");

const DATE = /^\d{4}-\d\d-\d\dT\d\d:\d\d:[0-5]\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;
const isObject = (value) => value?.constructor === Object;
const isEmpty = (value) => value !== null && typeof value === "object" && !Object.keys(value).length;

function load(bytes) {
  const vcon = JSON.parse((bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString().replace(/^\uFEFF/, ""));
  if (!isObject(vcon) || (vcon.critical ?? vcon.must_support)?.length) throw new Error("refused");
  return vcon;
}

/** Refuses some documents and crashes on others, always the same ones. */
function capricious(bytes) {
  const lot = createHash("sha256").update(bytes).digest()[0] % 8;
  if (lot < 2) throw lot ? new Error("refused") : new TypeError("crashed");
  return bytes;
}

/** Refuses what is large or has an empty `redacted`, and crashes on a null array. */
function picky(bytes) {
  const { redacted, dialog = [] } = load(bytes);
  if (bytes.length > 256000 || isEmpty(redacted) || dialog.length > 500) throw new Error("refused");
  return bytes;
}

/** Saves by way of a replacer, and then edits the text. */
const saving = (replacer, edit = (text) => text) => ({ validate: load, roundtrip: (bytes) => edit(JSON.stringify(load(bytes), replacer)) });
const strings = (change) => saving((name, value) => (typeof value === "string" ? change(value, name) : value));
const topLevel = (change) => saving((name, value) => (name === "" && isObject(value) && value.uuid !== null ? change(value) : value));
const eachOf = (array, change) => saving((name, value) => (name === array && Array.isArray(value) ? value.map((each) => (isObject(each) ? change(each) : each)) : value));

const DOUBLES = {
  echo: { validate: load, roundtrip: (bytes) => load(bytes) && bytes },
  capricious: { validate: capricious, roundtrip: capricious },
  "refuses-extensions": {
    validate: (bytes) => (load(bytes).extensions ? load("") : undefined),
    roundtrip: (bytes) => (load(bytes).extensions ? load("") : bytes),
  },
  "refuses-placeholders-and-size": { validate: picky, roundtrip: picky },
  "drops-critical": { validate() {}, roundtrip: (bytes) => JSON.stringify({ ...JSON.parse(bytes), critical: undefined }) },
  "rounds-numbers": saving(),
  "writes-floats": saving((_, value) => (Number.isSafeInteger(value) ? `#float${value}` : value), (text) => text.replace(/"#float(-?\d+)"/g, "$1.0")),
  "writes-a-mark": saving(null, (text) => `\uFEFF${text}`),
  "repeats-a-name": saving(null, (text) => text.replace(/^\{(?=.*"uuid":"[^"]*"[,}])/, '{"uuid":0,')),
  "cuts-off": { validate() {}, roundtrip: (bytes) => bytes.subarray(0, 700) },
  "dates-in-utc": strings((text) => (DATE.test(text) ? new Date(text).toISOString() : text)),
  "dates-with-a-space": strings((text) => (DATE.test(text) ? text.replace("T", " ") : text)),
  "lower-case": strings((text, name) => (/uuid|mediatype|mimetype|local|name/.test(name) ? text.toLowerCase() : text)),
  "wraps-values": strings((text, name) => (["content_hash", "subject"].includes(name) ? [text] : text)),
  "drops-empties": saving((name, value) => (name && isNaN(name) && (value === null || isEmpty(value)) ? undefined : value)),
  "drops-names": saving((name, value) => (/^(x[-_]|role$|aad$|purpose_grants$|schema$)/.test(name) ? undefined : value)),
  "drops-attachments": topLevel(({ attachments, ...rest }) => rest),
  "reverses-parties": saving((name, value) => (name === "parties" && Array.isArray(value) ? value.toReversed() : value)),
  "stringifies-bodies": saving((name, value) => (name === "body" && isObject(value) ? JSON.stringify(value) : value)),
  "adds-placeholders": topLevel((vcon) => ({ attachments: [], redacted: {}, group: [], tags: {}, ...vcon })),
  "adds-to-dialogs": eachOf("dialog", (dialog) => ({ party_history: [], ...dialog })),
  "adds-nulls": eachOf("parties", (party) => ({ name: null, ...party })),
  "adds-unknown": eachOf("attachments", (attachment) => ({ stored: true, ...attachment })),
  "cuts-long-text": strings((text) => text.slice(0, 65535)),
  stamps: topLevel((vcon) => ({ ...vcon, vcon: "0.4.0", updated_at: "2025-03-04T12:00:00Z" })),
};

function answering(operation) {
  return (bytes, given) => {
    try {
      const output = operation(bytes, given);
      return { outcome: "ok", document: isObject(output) ? undefined : Buffer.from(output ?? "") };
    } catch (error) {
      return { outcome: error instanceof TypeError || error instanceof RangeError ? "crash" : "refused" };
    }
  };
}

const [name, claims, size, ...folders] = process.argv.slice(2);
if (claims) {
  const each = (folder) => Object.entries(DOUBLES[name]).map(([operation, code]) => [operation, score(folder, operation, answering(code), JSON.parse(claims), size === "large")]);
  console.log(JSON.stringify(folders.map((folder) => Object.fromEntries(each(folder)))));
} else {
  serve("1", DOUBLES[name]);
}
