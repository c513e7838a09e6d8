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


async def test_the_reader_says_where_it_is_and_jumps_between_scenes(wb, write, terminal):
    speech = "ANN: The lamp is lit.\nBOB: So it is.\n" * 12
    scenes = ["ACT I\n\nSCENE 1. A quay", "SCENE 2. A boat", "ACT II\n\nSCENE 1. The tower"]
    play = write("play.txt", "".join(f"{scene}\n\n{speech}\n" for scene in scenes))
    wb.add("play", play, region=["^(?P<speaker>[A-Z]+):"])
    async with terminal(wb) as screen:
        await screen.command("read play 1 --query so")
        assert "act 1, scene 1 · BOB  A quay" in screen.text and "next scene" in screen.text
        await screen.press("}")
        assert "act 1, scene 2  A boat" in screen.text and "SCENE 2. A boat" in screen.text
        await screen.press("}", "}", "down", "down", "down", "down", "{")
        assert "act 2, scene 1  The tower" in screen.text
        await screen.press("J", *"boat", "enter")
        assert "act 1, scene 2  A boat" in screen.text
        await screen.press("]")
        assert "hit 13 of 36" in screen.text
