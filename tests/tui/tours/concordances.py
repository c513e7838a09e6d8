"""A concordance: sorted, coded, and counted by its codes."""

from tests.tui.tours import Stop

SETUP = [
    "code austen sense wed --query marry --only 'R1 in (him, her, me, you, a)'",
    "code austen sense general --query marry --only 'R1 in (for, at, well)'",
    "code austen sense --drop --query marry --only 'L1=never' --replace",
]

STOPS = [
    Stop("lines-sorted", "kwic austen marry --sort title,R1,L1", shows="sorted by title,R1,L1"),
    Stop("lines-sort-menu", "kwic austen marry --sort title", "s", "then right"),
    Stop("lines-coding", "kwic austen marry --scheme sense", "2 delete 1", "to go"),
    Stop("lines-count-menu", "kwic austen marry --scheme sense", "b", "sense by title"),
    Stop("lines-table", "spread austen marry --by title --across sense", "down right", "total"),
    Stop("lines-forms", "spread austen marr* --by match", shows="share"),
    Stop("lines-codes", "codes austen", shows="dropped"),
]
