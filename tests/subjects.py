"""Made-up documents about three subjects, which share only grammar and a few idle words."""

import random

from workbench_data.documents import Document

SUBJECTS = {
    "food": "soup bread pizza pasta salad dinner cook meal oven butter",
    "sport": "football tennis goal match team coach player referee stadium league",
    "weather": "rain snow wind storm cloud sunny frost thunder fog hail",
}
SUBJECTS = {label: words.split() for label, words in SUBJECTS.items()}
IDLE = ["today", "people", "morning", "town", "friend"]
SIZES = {"food": 30, "sport": 20, "weather": 10}


def sentence(subject, chance):
    a, b, c, d = chance.sample(SUBJECTS[subject], 4)
    return f"The {a} and {b} with {chance.choice(IDLE)} for {c} or {d}."


def subject_documents(seed=0, sizes=SIZES):
    """Each subject has a decade of its own."""
    chance = random.Random(seed)
    return [
        Document(sentence(subject, chance), subject, date=f"{1990 + 10 * place + n % 10}-05-01")
        for place, (subject, size) in enumerate(sizes.items())
        for n in range(size)
    ]


def book(seed=0, sentences=300):
    """One long text that takes the subjects in turn."""
    chance = random.Random(seed)
    return "\n\n".join(
        " ".join(sentence(subject, chance) for _ in range(sentences)) for subject in SUBJECTS
    )
