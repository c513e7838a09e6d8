"""The one table of keys. Each means the same on every page that has it."""

from enum import Enum


class Key(Enum):
    """What is pressed, the word that any label for it must have, and what it does."""

    # Everywhere.
    OPEN = "enter", "", "open what is selected"
    BACK = "escape,q", "", "go back, or cancel work that is running"
    MENU = "m", "menu", "list everything that can be done here"
    FIND = "ctrl+p", "find anything", "search all tasks"
    COMMAND = ":", "command", "type any command"
    HELP = "?", "help", "explain this page"
    PANE = "tab", "pane", "go to the next pane"
    NUMBERED = "1,2,3,4,5,6,7,8,9", "", "choose what has that number on the screen"
    STORE_AGAIN = "ctrl+r", "again", "try again to store a mark, note or label"
    DISCARD = "ctrl+x", "discard", "discard a mark, note or label that could not be stored"
    QUIT = "ctrl+c", "quit", "cancel work that is running, or else quit"

    # Moving.
    DOWN = "down,j", "", "move down"
    UP = "up,k", "", "move up"
    LEFT = "left", "", "move left"
    RIGHT = "right", "", "move right"
    PAGE_DOWN = "pagedown", "page down", "move down a page"
    PAGE_UP = "pageup", "page up", "move up a page"
    START = "home,g", "start", "go to the start"
    END = "end,G", "end", "go to the end"
    NEXT = "]", "next", "go to the next step, hit, passage or group"
    PREVIOUS = "[", "previous", "go to the previous one"
    NEXT_DIVISION = "}", "next", "go to the next chapter or scene"
    PREVIOUS_DIVISION = "{", "previous", "go to the start of this chapter or scene, or the last"
    JUMP = "J", "jump", "jump to a chapter or scene, from a list of them"

    # Changing the view.
    FILTER = "/", "filter", "keep or mark only what matches"
    SORT = "s", "sort", "sort"
    OPTIONS = "o", "options", "change this view's options"
    WHERE = "W", "where", "keep to some of the documents"
    TYPE = "i", "type", "type a text of your own"
    BY = "b", "by", "group or list by something else"
    METHOD = "M", "method", "use another method or measure"
    NGRAM = "#", "n-gram", "change the size of the n-grams"
    ATTRIBUTE = ";", "count", "count words, lemmas, parts of speech or tags"
    PART_OF_SPEECH = "^", "part of speech", "keep to one part of speech after another"
    STOP_WORDS = "h", "stop words", "hide or show stop words"
    PUNCTUATION = ".", "punctuation", "hide or show punctuation"
    ALL = "A", "all", "show all, or only some again"
    MORE = "+", "more", "more of it"
    LESS = "-", "less", "less of it"
    DROPPED = "_", "dropped", "show or hide the lines that were dropped"
    QUESTION = "Q", "question", "hide or show a lesson's question"
    ZOOM = "z", "zoom", "give a pane the whole screen, or give it back"
    NEXT_LABEL = ">", "label", "go to the next of several labels"
    PREVIOUS_LABEL = "<", "label", "go to the previous of them"

    # Looking further.
    WORD = "w", "find", "find a word's lines"
    FREQUENCIES = "f", "frequenc", "count words"
    DOCUMENTS = "d", "documents", "list documents"
    FIELDS = "F", "fields", "list the fields"
    PROFILE = "p", "profile", "show the selected word's profile"
    SKETCH = "Z", "sketch", "show the selected word's subjects, objects and modifiers"
    COLLOCATES = "C", "colloc", "show what goes together"
    DISPERSION = "D", "dispersion", "show where in the texts it falls"
    TOPICS = "T", "topics", "show what a corpus is about"
    TREND = "~", "trend", "show it over time"
    PLOT = "P", "plot", "draw it as a plot"
    SIMILAR = "=", "similar", "list the words or documents that are like it"
    VECTORS = "v", "vector", "make or show vectors"
    EXPLAIN = "E", "explain", "show the working"
    COMPARE = "c", "compare", "compare it with another"

    # Models.
    TRAIN = "t", "train", "train a classifier"
    TUNE = "B", "tune", "find the best value of a setting"
    THRESHOLD = "%", "threshold", "trade precision against recall"
    STORE = "ctrl+s", "store", "store what is shown with the run"
    LEARNING = "V", "curve", "show whether more labels would help"
    SUSPECTS = "!", "suspect", "list the labels that are likely to be wrong"
    APPLY = "O", "apply", "write a model's output as a field"
    SCORES = "S", "scores", "show how well a model does"
    MISTAKES = "x", "mistakes", "read a model's mistakes"
    FEATURES = "I", "features", "show the features that matter most"
    AGAIN = "R", "again", "run it again: with corrections, or by another chance"
    UPDATE = (
        "U",
        "update",
        "make a stale model again, take a bundled corpus's new text, or finish counting",
    )

    # Changing things.
    ADD = "a", "add", "add files, or a word"
    COMPLETE = "ctrl+n", "likeliest", "add the likeliest word to what is typed"
    LABEL = "l", "label", "label the selected document, or a corpus's documents in turn"
    LABEL_ALL = "ctrl+l", "label all", "give one label to all of a list, a search or a cluster"
    CODE = "$", "code", "code a concordance's lines, in a scheme that you choose or begin"
    NEW_CLASS = "n", "new class", "give the document or line a class that is new"
    SKIP = "space", "skip", "go on to the next document or line without labelling this one"
    ACCEPT = "Y", "accept", "accept the model's label in place of a doubted one"
    REJECT = "K", "reject", "reject the doubt, and keep the label"
    NAME = "@", "name", "give the selected topic a name"
    MERGE = "&", "merge", "make the selected topic and another one"
    SPLIT = "|", "split", "split a merged topic again"
    MARK = "*", "mark", "mark the selected document, or take its mark off"
    NOTE = "N", "note", "write a note on the selected document"
    DROP = "backspace,delete", "drop", "leave the selected word or line out"
    UNDO = "u", "undo", "take the last change back"
    REMOVE = "X", "remove", "remove it from the store, after asking"
    EXPORT = "e", "export", "save this view, or its plot, to a file"
    COPY = "y", "copy", "show this view as a shell command, and copy it"

    # At home.
    LABS = "L", "labs", "list the labs"
    HISTORY = "H", "history", "list the commands run so far"
    RESUME = "r", "resume", "go back to where you were last time"

    def __init__(self, pressed: str, word: str, meaning: str) -> None:
        self.pressed, self.word, self.meaning = pressed.split(","), word, meaning

    @property
    def shown(self) -> str:
        return _SHOWN.get(self.name, self.pressed[0])


_SHOWN = {"BACK": "esc", "NUMBERED": "1-9", "DROP": "del", "LEFT": "←", "RIGHT": "→"}
