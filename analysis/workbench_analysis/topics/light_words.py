"""Words that say nothing of a subject, and that the languages' short stop lists let through.

They are modal and light verbs, numerals, titles and the like. Other languages' lists are either
long already, or have only the ranking of a topic's words to keep such words down.
"""

_LIGHT_WORDS = {
    "en": """
        would could might must may shall cannot ca wo sha gon na wan im dont cant didnt ive thats
        ur ya ll ve also yet still even ever never always much many every another though although
        however thus upon without within among whether whose us let well really quite rather almost
        said say says get gets got getting go goes going went come came make makes made take took
        thing things something anything nothing everything lot like yes oh ok
        one two three four five six seven eight nine ten twenty hundred thousand million billion
        mr mr. mrs mrs. ms. dr. thou thee thy thine ye hath doth hast dost shalt wilt tis twas
    """,
    "fr": """
        a ça cela ceci cet cette celui celle ceux celles dont où si ni car donc comme quand lorsque
        alors aussi ainsi encore déjà très trop plus moins bien peu beaucoup tout tous toute toutes
        autre autres leurs après avant depuis entre sans sous vers chez selon pendant lors contre
        être avoir faire fait peut peuvent doit dit va cependant également plusieurs
        deux trois quatre cinq six sept huit dix cent mille million millions milliards m. mme
    """,
    "de": """
        wurde wurden worden sei seien wäre hätte habe konnte könnte müssen musste soll sollen sollte
        mehr schon immer jedoch sowie dabei daher deren seit beim mal ganz ja gibt geht sagte sagt
        viel viele etwa zwei drei vier fünf sechs sieben acht neun zehn hundert millionen herr
    """,
    "es": """
        ser si así aunque cada después según tras solo sólo además aún bien tan puede pueden hace
        hacer dijo va vez sido dos tres cuatro cinco seis diez mil millones sr.
    """,
    # Its stop list is in simplified characters.
    "zh": """
        我們 你們 他們 她們 它們 這個 那個 這些 這樣 這種 這一 一個 什麼 因為 對於
        關於 還是 還有 沒有 已經 雖然 並且 並不是 或許 來說 來自 同時
        之後 然後 現在 時候 應該
    """,
}


def light_words(language: str) -> frozenset[str]:
    return frozenset(_LIGHT_WORDS.get(language, "").split())
