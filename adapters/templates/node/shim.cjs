// Call your library in place of JSON, and delete an operation that it lacks. Never repair a document here.
// Each operation gets a Buffer and its arguments, and returns a string, a Buffer or a promise of one.
// Throwing is a refusal, but a TypeError, RangeError or ReferenceError is a crash.
// Throw Unsupported where the library has no call for a question or an addition.
const { serve, Unsupported } = require("./worker.cjs");

serve("0.1", {
  validate(document) {
    if (JSON.parse(document)?.constructor !== Object) throw new Error("a vCon is a JSON object");
  },
  roundtrip: (document) => JSON.stringify(JSON.parse(document)),
  // The other questions of docs/operations.md also use `at`, `name` and `content`.
  read(document, { question }) {
    const vcon = JSON.parse(document);
    if (question !== "uuid") throw new Unsupported(`there is no call for ${question}`);
    return JSON.stringify(vcon.uuid);
  },
  // This adds only a party with a number. docs/operations.md has the other additions.
  append(document, { addition }) {
    const vcon = JSON.parse(document);
    const [person = {}] = addition.people;
    if (Object.keys(person).join() !== "phone") throw new Unsupported("there is no call that adds this");
    // Replace the next line by your library's call, and leave a missing array to the library.
    (vcon.parties ??= []).push({ tel: person.phone });
    return JSON.stringify(vcon);
  },
  // To be a writer, add build(document). It gets a scenario as JSON text, which docs/operations.md describes.
});
