"""Each game's part in live play, by the game's name."""

from referee.live.games.crokinole import CrokinolePart
from referee.live.games.kikkeren import KikkerenPart
from referee.live.games.part import AnyPart

PARTS: dict[str, AnyPart] = {"kikkeren": KikkerenPart(), "crokinole": CrokinolePart()}
