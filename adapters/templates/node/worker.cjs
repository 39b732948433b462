// The worker protocol of vcon-conformance, version 1. There is nothing to change here.
const readline = require("node:readline");

/** Throw this where the library has no means for one question, scenario or change. */
class Unsupported extends Error {}

async function answer(operation, call) {
  try {
    const result = await operation(Buffer.from(call.document, "base64"), call.arguments);
    if (call.operation === "validate") {
      const isVerdict = result === false || result?.valid === false;
      return isVerdict ? { outcome: "adapter-error", message: "validate returned a verdict; throw to refuse" } : { outcome: "ok" };
    }
    if (typeof result === "string" || result instanceof Uint8Array) {
      return { outcome: "ok", document: Buffer.from(result).toString("base64") };
    }
    return { outcome: "adapter-error", message: `${call.operation} returned neither a string nor a Buffer` };
  } catch (error) {
    const isBug = [TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind);
    const outcome = error instanceof Unsupported ? "unsupported" : isBug ? "crash" : "refused";
    // The passage through a Buffer replaces lone surrogates, which are not allowed in a reply.
    return { outcome, message: Buffer.from(String(isBug ? error.stack.split("\n", 2).join("") : error)).toString() };
  }
}

async function serve(version, operations) {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const call = JSON.parse(line);
    const reply =
      call.operation === "start"
        ? { protocol: 1, operations: Object.keys(operations), version, runtime: `Node ${process.versions.node}` }
        : { id: call.id, ...(await answer(operations[call.operation], call)) };
    // The first line break ends whatever the library has printed.
    process.stdout.write(`\n${JSON.stringify(reply)}\n`);
  }
}

module.exports = { serve, Unsupported };
