// Scores `validate` and `roundtrip` from an export, as its README says. It uses nothing else of the suite.
const fs = require("node:fs");
const path = require("node:path");
const zlib = require("node:zlib");

// JSON. Objects are Maps, and numbers keep their text, since JSON.parse rounds integers and hides repeated names.

class Numeral {
  constructor(text) {
    this.isInteger = !/[.eE]/.test(text);
    const [, digits, fraction = "", exponent = 0] =
      /^(-?\d+)(?:\.(\d+))?(?:e(.+))?$/.exec(this.isInteger ? text : String(Number(text))) ?? [0, "1", "", 1e9];
    const whole = BigInt(digits + fraction).toString();
    const bare = whole.replace(/0+$/, "");
    this.value = whole === "0" ? "0" : `${bare}e${Number(exponent) - fraction.length + whole.length - bare.length}`;
  }
}

/** The object in the bytes, or null, and whether it has a byte order mark or a repeated name. */
function parse(bytes) {
  const marks = new Set();
  let text;
  try {
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) bytes = zlib.gunzipSync(bytes);
    if (bytes[0] === 0xef) marks.add("byte order mark");
    JSON.parse((text = new TextDecoder("utf-8", { fatal: true }).decode(bytes)));
  } catch {
    return { root: null, marks };
  }
  const tokens = text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g);
  const next = () => tokens.next().value[0];
  function value(token) {
    if (token === "[") {
      const array = [];
      while ((token = next()) !== "]") array.push(value(token));
      return array;
    }
    if (token === "{") {
      const object = new Map();
      while ((token = next()) !== "}") {
        const name = value(token);
        if (object.has(name)) marks.add("repeated name");
        object.set(name, value(next()));
      }
      return object;
    }
    if (token[0] === '"') return Buffer.from(JSON.parse(token)).toString();
    return /^[-\d]/.test(token) ? new Numeral(token) : JSON.parse(token);
  }
  const root = value(next());
  return { root: root instanceof Map ? root : null, marks };
}

function identical(a, b) {
  if (a instanceof Numeral && b instanceof Numeral) return a.value === b.value;
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((each, i) => identical(each, b[i]));
  if (a instanceof Map && b instanceof Map) return a.size === b.size && [...a].every(([k, v]) => identical(v, b.get(k)));
  return a === b;
}

function isReordered(a, b) {
  if (a.length !== b.length || identical(a, b)) return false;
  const count = (array, value) => array.filter((each) => identical(each, value)).length;
  return a.every((value) => count(a, value) === count(b, value));
}

// Equality

/** A date as a whole number of tiny steps, or null. */
function instant(text) {
  const parts = /^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d):(\d\d)(?:\.(\d+))?([Zz]|[+-]\d\d:\d\d)$/.exec(text?.trim ? text : "");
  const minute = parts ? Date.parse(`${parts[1]}T${parts[2]}${parts[5].toUpperCase()}`) : NaN;
  if (Number.isNaN(minute)) return null;
  return BigInt(minute / 1000 + Number(parts[3])) * 10n ** 50n + BigInt((parts[4] ?? "").padEnd(50, "0"));
}

const RESPELT = {
  date: (sent, back) => instant(sent) !== null && instant(sent) === instant(back),
  hash: (sent, back) => identical([sent], back) || identical(sent, [back]),
  uuid: (sent, back) => sent.toLowerCase?.() === back,
  mediatype: (sent, back) => sent.replace?.(/^[^;]*/, (name) => name.toLowerCase()) === back,
};
const emptyText = (value) => (value?.size === 0 ? "{}" : Array.isArray(value) && !value.length ? "[]" : null);

function isNothing(object, name, parameter) {
  const value = object.get(name);
  if (!parameter?.opaque) return value == null || emptyText(value) !== null;
  return value === undefined || (value === null && !(name === "body" && object.get("encoding") != null));
}

/** What was added, lost or changed, and the severities of the rules that are newly broken. */
function compare(scoring, sentRoot, backRoot) {
  const changes = [];
  const broken = new Set();

  function objects(type, steps, sent, back) {
    const { parameters, legacy } = scoring.objects[type];
    const holds = (when) => when === true || when?.includes(back.get("type"));
    const isLacking = ([name, { required }]) => holds(required) && !back.has(name);
    if (!sent.size && back.size && Object.entries(parameters).some(isLacking)) broken.add("error");
    for (const name of new Set([...sent.keys(), ...back.keys()])) {
      const parameter = Object.hasOwn(parameters, name) ? parameters[name] : undefined;
      const [was, is, at] = [sent.get(name), back.get(name), [...steps, name]];
      const isGone = isNothing(back, name, parameter);
      if (!isNothing(sent, name, parameter)) {
        if (is == null && isGone) changes.push({ what: "lost", at, parameter });
        else values(parameter, at, was, is);
        continue;
      }
      if (isGone && was === undefined && (is !== null || !parameter)) broken.add("warning");
      if (!isGone) changes.push({ what: "added", at, parameter });
      else if (identical(was, is) || (is === null && parameter?.nullable)) continue;
      else if (is == null && holds(parameter?.required)) broken.add("error");
      else if (is === null && (parameter || legacy.includes(name))) broken.add("warning");
      else if (is && parameter && (holds(parameter.forbidden) || !parameter.empty?.includes(emptyText(is)))) broken.add("error");
    }
  }

  function values(parameter, at, sent, back) {
    const isOpen = parameter && !parameter.opaque;
    if (isOpen && parameter.object && sent instanceof Map && back instanceof Map) {
      objects(parameter.object, at, sent, back);
    } else if (isOpen && Array.isArray(sent) && Array.isArray(back) && !isReordered(sent, back)) {
      for (let i = 0; i < Math.max(sent.length, back.length); i++) {
        if (i < sent.length && i < back.length) values(parameter, [...at, i], sent[i], back[i]);
        else changes.push({ what: i < sent.length ? "lost" : "added", at: [...at, i], parameter });
      }
    } else if (identical(sent, back)) {
      if (parameter?.index && sent?.isInteger && !back.isInteger) broken.add("warning");
    } else if (!RESPELT[parameter?.syntax]?.(sent, back)) {
      changes.push({ what: "changed", at, parameter });
    } else if (parameter.syntax === "date" && /[tz ]/.test(back)) {
      broken.add("error");
    }
  }

  function isStamp({ at }) {
    if (at.length > 1) return false;
    if (at[0] === "vcon") return backRoot.get("vcon") === scoring.syntax;
    const [before, now] = [sentRoot, backRoot].map((root) => instant(root.get("updated_at")));
    return at[0] === "updated_at" && now !== null && (before === null || now > before);
  }

  objects("vcon", [], sentRoot, backRoot);
  return { changes: changes.filter((change) => !isStamp(change)), broken };
}

/** The severities of what is wrong with an output, in a revision of core. */
function faultsOf(scoring, vector, sentBytes, backBytes) {
  if (sentBytes.equals(backBytes)) return [];
  const [sent, back] = [parse(sentBytes), parse(backBytes)];
  if (!back.root) return ["error"];
  if (vector.forms?.some((form) => form === "signed" || form === "encrypted")) {
    const isKept = (name) => identical(sent.root.get(name) ?? null, back.root.get(name) ?? null);
    const isPadded = [...back.root.keys()].some((name) => !sent.root.has(name));
    return scoring.jose_members.every(isKept) ? (isPadded ? ["warning"] : []) : ["error"];
  }
  const { changes, broken } = compare(scoring, sent.root, back.root);
  if ([...back.marks].some((mark) => !sent.marks.has(mark))) broken.add("warning");
  return [...broken, ...changes.map((change) => (change.parameter ? "error" : "warning"))];
}

/** The same in an extension's draft, given the changes to the case and to its origin. */
function extensionFaultsOf(scoring, { own = [], arrays = [] }, changes, ofOrigin) {
  const pointer = (steps) => steps.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  const kind = ({ what, at }) => `${what} ${pointer(at.map((step) => (typeof step === "number" ? "*" : step)))}`;
  const isInside = ({ at }) =>
    at.some((step, i) => (typeof step === "string" || i === at.length - 1) && own.includes(pointer(at.slice(0, i + 1))));
  const inside = changes.filter(isInside);
  const cores = changes.filter((change) => !isInside(change) && change.parameter);
  const general = new Set([...cores, ...ofOrigin].map(kind));
  const counted = inside.filter((change) => !general.has(kind(change)));
  return {
    faults: scoring.binding ? counted.map((each) => (each.what === "added" && !each.parameter ? "warning" : "error")) : [],
    isClouded: counted.length < inside.length || cores.some(({ at }) => at.length === 1 && arrays.includes(at[0])),
  };
}

// Statuses

/** The status and whether it has a warning, by the table under "Scoring". */
function statusOf(operation, vector, outcome, isTwinOk, arePartsOk, faults, claims) {
  const weighs = (vector.severity ?? "error") === "error";
  if (vector.shape && !(vector.expect === "accept" && weighs)) {
    const isVerdictOnInvalid = !vector.valid && operation === "validate";
    if (outcome === "ok" && !isVerdictOnInvalid) return ["passed", vector.valid && faults.length > 0];
    if (outcome !== "ok" && !isTwinOk) return ["inconclusive"];
    const mayRefuse = isVerdictOnInvalid || (!vector.valid && claims.roles.includes("validator"));
    if (outcome === "refused") return ["passed", !mayRefuse && arePartsOk];
    if (outcome !== "ok") return [isVerdictOnInvalid ? "missed" : "inconclusive", arePartsOk];
  }
  if (vector.expect === "reject" || vector.expect === "refuse") {
    const isBound = vector.expect === "refuse" || claims.roles.includes("validator");
    if (outcome === "ok") return weighs && isBound ? ["failed"] : ["missed", true];
    if (!isTwinOk) return ["inconclusive"];
    return outcome === "refused" ? ["passed"] : ["missed", true];
  }
  if (outcome === "ok") return faults.includes("error") && vector.expect !== "either" ? ["failed"] : ["passed", faults.length > 0];
  if (vector.expect === "accept" && weighs) return ["failed"];
  if (!isTwinOk) return ["inconclusive"];
  if (vector.expect === "accept") return ["inconclusive", true];
  if (outcome === "refused") return ["passed"];
  return ["inconclusive", true];
}

/**
 * Each case's status, and the verdict on the role.
 * `call(bytes, arguments)` gives `{outcome, document}`, and `claims` has `drafts`, `forms` and `roles`.
 */
function score(folder, operation, call, claims, withLarge = true) {
  const read = (name) => fs.readFileSync(path.join(folder, name));
  const scoring = JSON.parse(read("scoring.json"));
  if (scoring.format !== "vcon-conformance-scoring" || scoring.version !== 1) throw new Error("another format");
  const vectors = new Map(JSON.parse(read("manifest.json")).vectors.map((vector) => [vector.id, vector]));
  const { cases, bare_tokens: bareTokens, arguments: given } = scoring.operations[operation];
  const isExtension = scoring.draft !== scoring.core;
  const answers = new Map();
  const sent = (id) => read(vectors.get(id).file);
  const answer = (id) => answers.get(id) ?? answers.set(id, call(sent(id), { ...given, ...vectors.get(id).arguments })).get(id);
  const isOk = (id) => id !== undefined && answer(id).outcome === "ok";
  const changesTo = (id) => compare(scoring, parse(sent(id)).root, parse(answer(id).document).root ?? new Map()).changes;

  function result(id, own) {
    const vector = vectors.get(id);
    if (!(vector.forms ?? ["unsigned"]).every((form) => claims.forms.includes(form))) return ["not-claimed"];
    const { outcome, document } = answer(id);
    if (isExtension && !isOk(own.origin)) return ["inconclusive"];
    const isAllowed = outcome === "ok" && own.valid_in?.some((draft) => claims.drafts.includes(draft));
    if (vector.expect === "contested" || isAllowed) return ["unscored"];
    let output = { faults: [] };
    if (operation === "roundtrip" && outcome === "ok" && vector.expect !== "refuse") {
      output = isExtension
        ? extensionFaultsOf(scoring, own, changesTo(id), changesTo(own.origin))
        : { faults: faultsOf(scoring, vector, sent(id), document) };
    }
    const [status, warns] = statusOf(operation, vector, outcome, isOk(own.twin), (vector.parts ?? []).every(isOk), output.faults, claims);
    if (outcome !== "ok" && own.needs_token && !bareTokens.every(isOk)) return ["inconclusive"];
    if (outcome === "ok" && own.core_fault && (status === "failed" || warns)) return ["inconclusive"];
    return [output.isClouded && status !== "failed" ? "inconclusive" : status, warns];
  }

  function withCritical(id, [status, warns]) {
    const { expect, pointer, severity } = vectors.get(id);
    if (!isExtension || operation !== "roundtrip" || expect !== "accept" || pointer !== "/critical" || !isOk(id)) return [status, warns];
    const [names, back] = [parse(sent(id)).root.get("critical"), parse(answer(id).document).root];
    if (!back || names.every((name) => Array.isArray(back.get("critical")) && back.get("critical").includes(name))) return [status, warns];
    return severity === "warning" && status !== "failed" ? ["passed", true] : ["failed"];
  }

  const ids = Object.keys(cases).filter((id) => withLarge || !vectors.get(id).recipe);
  const results = Object.fromEntries(ids.map((id) => [id, withCritical(id, result(id, cases[id]))]));
  const role = Object.values(scoring.roles).find((each) => each.operation === operation);
  const hasFailed = ids.some((id) => results[id][0] === "failed" && !vectors.get(id).forms && !vectors.get(id).optional);
  const isEarned = !hasFailed && Boolean(role?.vectors.every((id) => results[id][0] === "passed"));
  return { results, isEarned };
}

module.exports = { score };
