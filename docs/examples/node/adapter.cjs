// Call your library in place of JSON.
const operations = {
  validate(text) {
    if (JSON.parse(text)?.constructor !== Object) throw new Error("not an object");
  },
  roundtrip: (text) => JSON.stringify(JSON.parse(text)),
};

function answer({ id, operation, document }) {
  if (operation === "start") {
    return { protocol: 1, operations: Object.keys(operations), version: "1.0", runtime: process.version };
  }
  try {
    const result = operations[operation](Buffer.from(document, "base64").toString());
    return { id, outcome: "ok", document: result && Buffer.from(result).toString("base64") };
  } catch (error) {
    return { id, outcome: error instanceof TypeError ? "crash" : "refused", message: String(error) };
  }
}

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(answer(JSON.parse(line)))));
