import random
import sqlite3
from contextlib import ExitStack, closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricator import InvalidFileError
from rubricator.relational import learn_bayes, load_bayes
from rubricator.relational.bayes.discretise import interval_starts
from rubricator.relational.bayes.roc import roc_curve


@pytest.fixture
def database():
    with ExitStack() as cleanup:

        def filled(schema, **tables):
            connection = cleanup.enter_context(closing(sqlite3.connect(":memory:")))
            connection.executescript(schema)
            for table, rows in tables.items():
                name = table.replace('"', '""')
                connection.executemany(f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(rows[0]))})', rows)
            return connection

        yield filled


def accuracy(predicted, truth, keys):
    return np.mean([predicted[key] == truth[key] for key in keys])


def test_a_cyclic_path_reaches_the_neighbour_but_not_its_class(database):
    dice = random.Random(0)
    heights, below = [dice.uniform(0, 100) for _ in range(300)], dice.sample(range(300), 300)
    truth = ["caption" if 40 < heights[other] < 70 else "text" for other in below]
    connection = database(
        """CREATE TABLE block (id INTEGER PRIMARY KEY, height REAL, kind TEXT);
        CREATE TABLE on_top (upper REFERENCES block, lower REFERENCES Block (ID));""",
        block=[(key, heights[key], truth[key] if key < 200 else None) for key in range(300)],
        on_top=list(enumerate(below)),
    )
    model = learn_bayes(connection, "block", "kind")
    assert accuracy(model.classify(connection), truth, range(200, 300)) > 0.95
    weight, rule = model.explain(connection, truth.index("caption"), "caption")[0]
    assert weight > 0
    assert rule.startswith("on_top(upper=X, lower=Y), height(Y) >= ")
    assert "kind" not in model.summary()
    short = learn_bayes(connection, "block", "kind", path_length=1)
    assert accuracy(short.classify(connection), truth, range(200, 300)) < 0.8


def test_odd_names_values_and_keys_stay_text_and_the_database_is_left_alone(database, tmp_path):
    item = 'it\'s "new"; -- 100%'
    connection = database(
        """CREATE TABLE "order ""form" ("select" TEXT COLLATE NOCASE, rowid INT, "is late?" TEXT,
            PRIMARY KEY ("select", rowid)) WITHOUT ROWID;
        CREATE TABLE "line; item" (a, b, "what's it", picture BLOB, FOREIGN KEY (a, b) REFERENCES "order ""form");""",
        **{
            'order "form': [("k", n, "" if n > 29 else "yes" if n % 2 else "no") for n in range(40)],
            "line; item": [("K", n, item if n % 2 else "plain", b"\xff") for n in range(40)],
        },
    )
    connection.row_factory = sqlite3.Row
    before = list(connection.iterdump())
    learn_bayes(connection, 'order "form', "is late?").save(tmp_path / "model.json")
    predicted = load_bayes(tmp_path / "model.json").predict(connection)
    assert (predicted["k", 38], predicted["k", 39]) == (["no"], ["yes"])
    assert list(connection.iterdump()) == before
    assert connection.in_transaction
    assert not connection.execute("SELECT * FROM sqlite_temp_master").fetchall()


def test_a_row_has_any_number_of_labels_and_decimals_may_be_text(database, tmp_path):
    connection = database(
        "CREATE TABLE item (id INTEGER PRIMARY KEY, size TEXT); CREATE TABLE tag (item REFERENCES item, name);",
        item=[(n, f"{n}.5") for n in range(90)],
        tag=[(n, "big") for n in range(30, 90)] + [(n, "huge") for n in range(60, 90)],
    )
    connection.commit()
    connection.execute("VACUUM INTO ?", (str(tmp_path / "a #1?.db"),))
    predicted = learn_bayes(tmp_path / "a #1?.db", "item", "name", label_table="tag").predict(connection)
    assert [predicted[key] for key in (10, 45, 80)] == [[], ["big"], ["big", "huge"]]


def test_discretisation_in_context_finds_a_size_that_depends_on_the_page(database):
    dice = random.Random(1)
    rows = [(dice.choice(["first", "later"]), dice.uniform(0, 100)) for _ in range(900)]
    truth = [int(size > 40 if page == "first" else size < 20) for page, size in rows]
    connection = database(
        "CREATE TABLE block (id INTEGER PRIMARY KEY, page TEXT, size REAL, title INT)",
        block=[(key, *row, truth[key] if key < 600 else None) for key, row in enumerate(rows)],
    )
    with_it, without = (
        accuracy(learn_bayes(connection, "block", "title", contextual=on).classify(connection), truth, range(600, 900))
        for on in (True, False)
    )
    assert without < 0.85 < 0.95 < with_it


def test_intervals_isolate_a_narrow_band_and_ignore_noise():
    assert interval_starts(np.array([(1, 0)] * 50 + [(0, 1)] * 5 + [(1, 0)] * 50), True).tolist() == [0, 50, 55]
    assert interval_starts(np.array([(1, 0), (0, 1)] * 100), False).tolist() == [0]


@given(st.lists(st.tuples(st.integers(-5, 5), st.booleans()), min_size=1), st.sampled_from([0.1, 1, 10]))
def test_no_threshold_is_cheaper_than_the_chosen_one(examples, ratio):
    scores, positive = map(np.array, zip(*examples, strict=True))

    def cost(threshold):
        return ratio * (positive & (scores < threshold)).sum() + (~positive & (scores >= threshold)).sum()

    assert cost(roc_curve(scores * 1.0, positive).threshold(ratio)) == pytest.approx(min(map(cost, range(-6, 7))))


def test_errors_name_the_cause(database, tmp_path):
    connection = database("CREATE TABLE t (a, b, c)", t=[(n, n > 9, None) for n in range(20)])
    for arguments, cause in [
        ((connection, "u", "b"), "'u' is no table; there are: 't'"),
        ((connection, "t", "d"), "'d' is no column in 't'"),
        ((connection, "t", "c"), "'c' has 0 values"),
        ((tmp_path / "none.db", "t", "b"), "none.db: unable to open"),
    ]:
        with pytest.raises(InvalidFileError, match=cause):
            learn_bayes(*arguments)
    with pytest.raises(InvalidFileError, match="'a' is no column"):
        learn_bayes(connection, "t", "b").predict(database("CREATE TABLE t (b)"))


def test_how_many_children_have_a_value_is_evidence(database):
    dice = random.Random(0)
    reds = [dice.randint(1, 7) for _ in range(120)]
    connection = database(
        "CREATE TABLE bag (id INTEGER PRIMARY KEY, lucky); CREATE TABLE ball (bag REFERENCES bag, colour TEXT);",
        bag=[(key, ("yes" if count > 4 else "no") if key < 80 else None) for key, count in enumerate(reds)],
        ball=[(key, "red" if ball < count else "blue") for key, count in enumerate(reds) for ball in range(8)],
    )
    model = learn_bayes(connection, "bag", "lucky")
    assert accuracy(model.classify(connection), ["yes" if count > 4 else "no" for count in reds], range(80, 120)) == 1
    assert "ball.bag(Y, X), colour(Y) = red, count(Y) >= 4.5" in model.summary()
