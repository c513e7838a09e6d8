"""Home, a corpus's overview, and adding a file."""

from tests.tui.tours import Stop

KINDS = ("billing", "delivery", "refund", "account", "warranty", "password")
SETUP = ["add tweets", "train tweets --name first", "add tickets tickets.csv"]


def prepare(bench, folder):
    lines = ["text,label,date,channel"]
    for n in range(300):
        kind = KINDS[n % 6]
        label = f"{kind} questions from customers in region {n * n % 53 % 5}"
        text = f"My {kind} problem is still open. Please call about order {n % 7}."
        day = f"{2020 + n * n % 3}-{n * n % 11 + 1:02}-09"
        lines.append(f"{text},{label},{day},{('mail', 'phone', 'chat')[n % 7 % 3]}")
    (folder / "tickets.csv").write_text("\n".join(lines))


STOPS = [
    Stop("home", None, shows="more labels"),
    Stop("home-model", None, "j j", "accuracy"),
    Stop("overview", "overview tickets", shows="Documents by month"),
    Stop("subcorpus", "overview tickets", "W", "the whole corpus"),
    Stop("models", "overview tweets", "8", "first"),
    Stop("file-picker", None, "a", "tickets.csv"),
    Stop("file-preview", "preview tickets.csv", shows="2 label ← label"),
]
