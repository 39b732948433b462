"""From refusals of valid documents to their causes.

The judge sees most causes in a single answer, but the cause of a refusal takes many. This package reads only the result
log, so `run`, pytest, merged shards, `fuzz` and `report` agree. It works in four steps:

1. Evidence. Each document is indexed by its features. One that a clearly valid, accepted document has is cleared.
2. Ranking. The suspects are the features of failed documents that are not cleared. The one that explains most failures
   is taken, those failures are struck out, and so on.
3. Isolating. A document that fails for no cause that a small one shows is shrunk, while it still fails and stays valid.
   The smallest document and its neighbours go into the log, and the ranking is made again.
4. Reshaping. Each vector that is refused for a known cause is sent again without it. A fault on the copy counts for the
   original, and the refusal stays an error.

Take a reader that refuses a party's `did`, and a `subject` together with a `message_id`. `party.did` is in no accepted
document, so it is the first gap. Some whole conversations fail too, though each of their features is cleared. Shrinking
one leaves a subject and a dialog with a `message_id`, and without either it is accepted. That pair is the second gap.

A shard, or a run of some vectors, first sends the other clearly valid vectors as controls, so that it finds the causes
that the whole run does. None of this happens unless a clearly valid vector is refused.
"""
