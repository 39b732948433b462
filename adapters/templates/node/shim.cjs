// Call your library in place of JSON, and delete an operation that it lacks. Never repair a document here.
// Each operation gets a Buffer and its arguments, and returns a string, a Buffer or a promise of one.
// Throwing is a refusal, but a TypeError, RangeError or ReferenceError is a crash.
const { serve } = require("./worker.cjs");

serve("0.1", {
  validate(document) {
    if (JSON.parse(document)?.constructor !== Object) throw new Error("a vCon is a JSON object");
  },
  roundtrip: (document) => JSON.stringify(JSON.parse(document)),
});
