"""What a table is created with, and what a player sits down with."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, ConfigDict, JsonValue, StrictInt, StrictStr, create_model

from app.errors import RefusedError
from app.games.protocol import BotLevel, Game
from app.games.registry import GAME_SPELLINGS, GAMES
from app.settings import Settings
from app.wire import NUMERIC, ONE_LINE, Input, doc, one_of, plain, spelt, tag_spelt

Pace = Literal["human", "instant"]
Dealing = Literal["secret", "seeded", "stacked"]


def _visible(name: str) -> str:
    if not plain(name):
        raise ValueError("a name needs at least one visible character")
    return name


def _digits(value: object) -> object:
    # JSON does not tell 42.0 from 42, but past 2**53 a float has lost digits.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return str(value) if type(value) is int else value


Name = Annotated[
    str,
    doc("Kept as given: one line, by default of at most 40 characters.", min_length=1, examples=["小明"]),
    ONE_LINE,
    AfterValidator(_visible),
]
Entropy = Annotated[str, doc("Your own randomness, mixed into the next secret deal.", pattern=r"^[A-Za-z0-9_-]{0,64}$")]
WantedSeat = Annotated[Annotated[int, doc("From 0.", ge=0), NUMERIC] | None, doc("By default, the lowest free seat.")]
_OR_DIGITS = BeforeValidator(_digits, json_schema_input_type=StrictStr | StrictInt)
_Seed = Annotated[str, ONE_LINE, _OR_DIGITS]
_Deck = list[Annotated[str, _OR_DIGITS]] | str
_Seconds = Annotated[float, doc("Seconds.", ge=0.01, le=86_400), NUMERIC]


class TableSetup(Input):
    if TYPE_CHECKING:
        game: str
        rules: Input

    rounds: Annotated[int, doc("Rounds to play. Seats say ready again between rounds.", ge=1), NUMERIC] = 1
    seed: Annotated[_Seed | None, doc('Makes the deals reproducible. 42 and "42" are the same seed.')] = None
    deck: Annotated[_Deck | None, doc("Every card or tile in dealing order, for the first deal.")] = None
    bots: Annotated[int, doc("Seats that bots take, counted from the last.", ge=0), NUMERIC] = 0
    bot_level: Annotated[BotLevel, doc("How well those bots play."), spelt("easy", "strong")] = "strong"
    turn_seconds: Annotated[_Seconds | None, doc("The clock for each hint; null for none.")] = 30
    pace: Annotated[
        Pace,
        doc("`human`: bots take about a second, and decoy pauses hide claims. `instant`: no pauses."),
        spelt("human", "instant"),
    ] = "human"
    advice: Annotated[bool, doc("Seats may ask what the bot would do.")] = False
    listed: Annotated[bool, doc("The table appears in the list, and quick match may seat people at it.")] = False

    @cached_property
    def json_bytes(self) -> bytes:
        return self.model_dump_json().encode()

    @property
    def dealing(self) -> Dealing:
        return "stacked" if self.deck is not None else "secret" if self.seed is None else "seeded"

    def checked(self, settings: Settings) -> "TableSetup":
        """This set-up with its deck read, if it is within the game's and the server's limits."""
        game = GAMES[self.game]
        check_limit("bots", self.bots, game.seats, "seats")
        check_limit("rounds", self.rounds, settings.max_rounds, "rounds")
        check_limit("seed", len(self.seed or ""), settings.max_seed_length, "characters")
        if self.seed == "":
            raise RefusedError("invalid_request", "seed: it is empty. Give one, or leave it out for secret deals.")
        return self if self.deck is None else self.model_copy(update={"deck": game.read_deck(self.deck)})


def check_limit(field: str, value: float, limit: float, unit: str) -> None:
    if value > limit:
        raise RefusedError("invalid_request", f"{field}: the limit is {limit:g} {unit}.")


def _setup_type(game: Game) -> type[TableSetup]:
    example: JsonValue = {"game": game.name, "seed": "demo", "bots": game.seats - 1}
    fields: dict[str, Any] = {"game": Literal[game.name], "rules": (game.rules_type, game.rules_type())}
    return create_model(
        f"{game.name.title()}Setup",
        __base__=TableSetup,
        __doc__=f"The settings of a new {game.name.title()} table.",
        __config__=ConfigDict(json_schema_extra={"examples": [example]}),
        **fields,
    )


SETUP_TYPES = {name: _setup_type(game) for name, game in GAMES.items()}

if TYPE_CHECKING:
    AnySetup = TableSetup
else:
    AnySetup = Annotated[one_of("TableSetup", "game", SETUP_TYPES.values()), tag_spelt("game", **GAME_SPELLINGS)]


class Join(Input):
    """A request for a seat."""

    name: Name
    seat: WantedSeat = None
    ready: Annotated[bool, doc("False holds up the round until you post to `/ready`.")] = True
    entropy: Entropy | None = None
    token: Annotated[
        Annotated[str, doc("URL-safe characters.", pattern=r"^[A-Za-z0-9._~-]{32,256}$")] | None,
        doc("A random token of your own. Joining again with it gives the same answer, so a retry costs no seat."),
    ] = None
