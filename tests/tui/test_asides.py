"""The reader shows asides in place, and hits stay on their words."""

from workbench_data.documents import Document, Region

REGIONS = [
    Region("speaker", 0, 0, aside="ANN"),
    Region("stage", 3, 3, aside="knocks"),
    Region("speaker", 15, 15, aside="KEEPER"),
]


async def test_asides_are_shown_and_stepped_over(wb, load, terminal):
    load("play", [Document("Who is there?\n\nThere is none.", regions=REGIONS)])
    async with terminal(wb) as screen:
        await screen.command("read play 1 --query there")
        assert "Who [knocks] is there?" in screen.text and "KEEPER" in screen.text
        page, words = screen.app.screen, []
        for key in ("]", "left", "left", "left", "right", "["):
            await screen.press(key)
            words.append(page.row.word)
        assert words == ["There", "there", "is", "Who", "is", "There"]
