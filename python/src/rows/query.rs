use grundy::{AxisTurn, Coins, Game, Heap, Move, Query, Rectangle, Rectoggle, Turn};
use pyo3::PyResult;

use super::value::Value;

pub fn read(query: Value) -> PyResult<Query> {
    let [rectoggle, digits_duel, lone, sum, nimber, check] = query.fields([
        "rectoggle",
        "digits_duel",
        "game",
        "sum",
        "nimber",
        "check_move",
    ])?;
    let query = query.one_of([
        (rectoggle, |it| board(it).map(Query::from)),
        (digits_duel, |it| duel(it).map(Query::from)),
        (lone, |it| game(it).map(Query::from)),
        (sum, |it| {
            let [games] = it.fields(["games"])?;
            Ok(Query::sum(list(games, game)?))
        }),
        (nimber, operation),
    ])?;
    Ok(match check {
        Some(check) => query.checking(chosen(&check)?),
        None => query,
    })
}

/// An absent list is empty.
fn list<T>(field: Option<Value>, read: impl Fn(&Value) -> PyResult<T>) -> PyResult<Vec<T>> {
    field.map_or(Ok(Vec::new()), |items| items.list(read))
}

fn game(game: &Value) -> PyResult<Game> {
    let [rectoggle, digits_duel, nim_heap, heap, coins] =
        game.fields(["rectoggle", "digits_duel", "nim_heap", "heap", "coins"])?;
    game.one_of([
        (rectoggle, board),
        (digits_duel, duel),
        (nim_heap, |it| it.number().map(Game::NimHeap)),
        (coins, |it| {
            let [axes, heads] = it.fields(["axes", "heads"])?;
            Ok(Coins::new(
                list(axes, |axis| axis.text())?,
                list(heads, |head| head.number())?,
            )
            .into())
        }),
        (heap, |it| {
            let [rule, size] = it.fields(["rule", "size"])?;
            Ok(Heap::new(
                it.required(rule, "rule")?.text()?,
                it.required(size, "size")?.number()?,
            )
            .into())
        }),
    ])
}

fn duel(duel: &Value) -> PyResult<Game> {
    duel.numbers(["n"]).map(|[n]| Game::DigitsDuel(n))
}

fn board(it: &Value) -> PyResult<Game> {
    let [led_rows, led_cols, max_rows, max_cols, toggled] =
        it.fields(["led_rows", "led_cols", "max_rows", "max_cols", "toggled"])?;
    let (max_rows, max_cols) = (
        it.required(max_rows, "max_rows")?,
        it.required(max_cols, "max_cols")?,
    );
    let mut board = Rectoggle::new([], max_rows.number()?, max_cols.number()?);
    board.led_rows = list(led_rows, |row| row.number())?;
    board.led_cols = list(led_cols, |col| col.number())?;
    board.toggled = list(toggled, rectangle)?;
    Ok(board.into())
}

fn rectangle(it: &Value) -> PyResult<Rectangle> {
    let [top, left, bottom, right] = it.numbers(["top", "left", "bottom", "right"])?;
    Ok(Rectangle::new(top, left, bottom, right))
}

fn axis_turn(it: &Value) -> PyResult<AxisTurn> {
    match it.fields(["coins", "first", "last"])? {
        [coins, None, None] => Ok(AxisTurn::coins(&list(coins, |coin| coin.number())?)),
        [None, Some(first), Some(last)] => Ok(AxisTurn::run(first.number()?, last.number()?)),
        _ => Err(it.is_not("a dict with coins, or with first and last")),
    }
}

fn operation(it: &Value) -> PyResult<Query> {
    let [op, a, b] = it.fields(["op", "a", "b"])?;
    let (op, a) = (it.required(op, "op")?, it.required(a, "a")?.number()?);
    let binary = match &*op.text()? {
        "OP_MULTIPLY" => Query::multiply,
        "OP_DIVIDE" => Query::divide,
        "OP_POWER" => Query::power,
        "OP_LOG" => Query::log,
        "OP_SQRT" => return Ok(Query::sqrt(a)),
        _ => return Err(op.is_not("OP_MULTIPLY, OP_DIVIDE, OP_POWER, OP_SQRT or OP_LOG")),
    };
    Ok(binary(a, it.required(b, "b")?.number()?))
}

fn chosen(it: &Value) -> PyResult<Move> {
    let [toggle, remove, split, turn, game] =
        it.fields(["toggle", "remove", "split", "turn", "game"])?;
    let chosen = it.one_of([
        (toggle, |it| rectangle(it).map(Move::toggle)),
        (remove, |it| it.number().map(Move::remove)),
        (turn, |it| {
            let [axes] = it.fields(["axes"])?;
            Ok(Move::turn(Turn::new(list(axes, axis_turn)?)))
        }),
        (split, |it| {
            it.numbers(["remove", "part"])
                .map(|[remove, part]| Move::split(remove, part))
        }),
    ])?;
    let Some(game) = game else {
        return Ok(chosen);
    };
    let index = u32::try_from(game.number()?).map_err(|_| game.is_not("below 2**32"))?;
    Ok(chosen.in_game(index))
}
