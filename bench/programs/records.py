"""Builds records, indexes them, sends them through JSON and replaces them in batches."""

import json
import os
import random
from collections import defaultdict

Record = dict[str, object]


def make_record(number: int, words: list[str], rng: random.Random) -> Record:
    return {
        "id": number,
        "title": " ".join(rng.choices(words, k=2 + number % 7)),
        "tags": rng.choices(words, k=number % 5),
        "scores": [rng.random() for _ in range(number % 9)],
    }


def main() -> None:
    rng = random.Random(int(os.environ.get("SEED", "1")))
    words = [f"{rng.getrandbits(8 + 4 * (i % 10)):x}" for i in range(5000)]
    records = [make_record(number, words, rng) for number in range(20000)]
    for batch in range(2):
        index: defaultdict[str, list[object]] = defaultdict(list)
        for record in records:
            for word in str(record["title"]).split():
                index[word].append(record["id"])
        text = json.dumps(records[batch::2])
        records[batch::2] = json.loads(text)
        records.sort(key=lambda record: str(record["title"])[::-1])
        print(len(index), len(text), records[0]["id"])


main()
