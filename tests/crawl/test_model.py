"""Random writes, renames, deletes and restores, played against the index and against a plain dictionary."""

import os
import random
import shutil

import pytest

from mcp_fts.store import backup
from tests.crawl.harness import eventually
from tests.support import write

FOLDERS = ["", "x/", "y/", "x/z/"]
WORDS = ["miete", "strom", "pacht", "gas", "x", "a"]  # some as long as others, some also in paths


class Play:
    def __init__(self, site, seed):
        self.site, self.chance = site, random.Random(seed)
        self.model = {}
        self.backups = []
        self.clock = 10**9

    def path(self):
        return self.chance.choice(FOLDERS) + self.chance.choice("abc") + ".txt"

    def write(self):
        name, text = self.path(), " ".join(self.chance.sample(WORDS, self.chance.randint(1, 2)))
        self.model[name] = text
        self.clock += 1
        os.utime(write(self.site.docs, {name: text}) / name, (self.clock, self.clock))

    def rename(self):
        if self.model:
            old, new = self.chance.choice(sorted(self.model)), self.path()
            (self.site.docs / new).parent.mkdir(parents=True, exist_ok=True)
            (self.site.docs / old).replace(self.site.docs / new)
            self.model[new] = self.model.pop(old)

    def rename_folder(self):
        old, new = self.chance.sample(["x/", "y/"], 2)
        if (self.site.docs / old).exists():
            shutil.rmtree(self.site.docs / new, ignore_errors=True)
            (self.site.docs / old).rename(self.site.docs / new)
            self.model = {
                new + name.removeprefix(old) if name.startswith(old) else name: text
                for name, text in self.model.items()
                if not name.startswith(new)
            }

    def delete(self):
        if self.model:
            del self.model[name := self.chance.choice(sorted(self.model))]
            (self.site.docs / name).unlink()

    def back_up(self):
        self.backups.append(self.site.home / f"{len(self.backups)}.db")
        backup.create(self.site.database, self.backups[-1])

    def restore(self):
        if self.backups:
            with self.site.crawler.exclusive():
                backup.restore(
                    self.site.database.path, self.chance.choice(self.backups), self.site.home / "backups"
                )

    def steps(self, count):
        moves = [self.write, self.rename, self.rename_folder, self.delete, self.back_up, self.restore]
        for move in self.chance.choices(moves, weights=[8, 5, 2, 2, 1, 1], k=count):
            move()

    def indexed(self):
        return self.site.field("(SELECT trim(text, char(10)) FROM chunks WHERE id = documents.id << 16)")


@pytest.mark.parametrize("seed", [1, 2])
def test_each_sync_makes_the_index_equal_to_the_model(site, seed):
    play = Play(site, seed)
    site.index()
    for _ in range(4):
        play.steps(10)
        site.sync()
        assert play.indexed() == play.model
    assert site.contents() == site.fresh_contents()


def test_a_watched_index_follows_the_model(site):
    play = Play(site, 3)
    site.index()
    site.crawler.start()
    for _ in range(8):
        play.steps(6)
        eventually(lambda: play.indexed() == play.model)
    site.sync()
    site.crawler.stop()
    site.sync()
    assert site.contents() == site.fresh_contents()
