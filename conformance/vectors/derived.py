"""The ids of the vectors that a run makes from another vector: that one's id, a mark and a further part."""

# Marks a copy that is sent through another of the library's calls. The name of that way follows.
WAY = "~"
# Marks a copy in a shape that one implementation may take.
RESHAPED = "~reshaped."
# Marks the small document that a refused vector was shrunk to, and those that were tried on the way.
NARROWED = "~narrowed."
# How the ids of the vectors that `fuzz` generates and shrinks start.
FUZZED = ("fuzzed.", "found.")
# How the id of a vector starts that stands for documents which `listen` received.
RECEIVED = "received."


def is_reshaped(name: str) -> bool:
    return RESHAPED in name


def is_narrowed(name: str) -> bool:
    return NARROWED in name


def before_narrowing(name: str) -> str:
    return name.partition(NARROWED)[0]


def before_diagnosis(name: str) -> str:
    """The vector that was selected for the run, before any reshaping or shrinking."""
    return before_narrowing(name).partition(RESHAPED)[0]


def underived(name: str) -> str:
    """The vector of the set itself, before any further way too."""
    return name.partition(WAY)[0]
