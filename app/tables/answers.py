"""A player's answer to a hint, and the bot's advice on it."""

from app.errors import RefusedError
from app.games.actions import Action
from app.tables import play
from app.tables.bots import Question
from app.tables.credentials import Credentials
from app.tables.hall import Hall
from app.tables.history import History
from app.tables.table import Table


async def act(hall: Hall, table_id: str, credentials: Credentials, action: Action) -> None:
    """Returns once the action is on disk, whether from this request or from an earlier try."""

    def answer(table: Table, now: float) -> History | None:
        seat = table.player(credentials)
        if table.state.hints.get(seat) != action.hint_id:
            return History.of(hall.store, table, seat)
        play.move(table, seat, table.round.resolve(seat, action), "player", now)
        return None

    if history := await hall.table(table_id).change(answer):
        earlier = await history.answer_to(action.hint_id)
        if earlier is None:
            why = "is not open for this seat"
        elif earlier.by != "player":
            why = f"was answered by the {earlier.by}"
        elif not action.describes(earlier.action):
            why = "was already answered otherwise"
        else:
            return
        raise RefusedError("hint_closed", f"Hint {action.hint_id} {why}. Answer your latest `hint` event, if any.")


def advice_question(table: Table, credentials: Credentials) -> Question:
    seat = table.player(credentials)
    if not table.setup.advice:
        raise RefusedError("forbidden", 'Advice is given only at tables created with "advice": true.')
    if seat not in table.state.hints:
        raise RefusedError("hint_closed", "You have no open hint. Ask again after your next `hint` event.")
    return Question.of(table, seat)
