"""The playground: the usual result page, with the selection on the word being typed."""

from workbench.tui.result_page import ResultPage


class PlaygroundPage(ResultPage):
    def fill(self, *, keep_place: bool) -> None:
        super().fill(keep_place=keep_place)
        if not keep_place and self.focused is not None and self.focused is not self.table:
            self.go_to(len(self.table.rows) - 1)
