"""Random changes to files, removals, exclusions and restores, played against the index and a plain model."""

import os
import random
import shutil
from collections import Counter

import pytest

from tests.crawl.harness import eventually, mailbox
from tests.support import write

FOLDERS = ["", "x/", "y/", "x/z/"]
WORDS = ["miete", "strom", "pacht", "gas", "x", "a"]  # some as long as others, some also in paths


class Play:
    """A removed path is renamed only to a new name, so the model need not know which old names stay out."""

    def __init__(self, site, seed):
        self.site, self.chance = site, random.Random(seed)
        self.model = {}  # the files that belong in the index, were nothing excluded
        self.removed = {}
        self.mails = []
        self.excluded = None
        self.backups = []
        self.clock = 10**9

    def path(self):
        return self.chance.choice(FOLDERS) + self.chance.choice("abc") + ".txt"

    def new_name(self):
        self.clock += 1
        return f"n{self.clock}"

    def write(self):
        name, text = self.path(), " ".join(self.chance.sample(WORDS, self.chance.randint(1, 2)))
        self.model[name] = text
        # Now and then with the time of another file, as unpacking an archive gives it.
        self.clock += self.chance.random() < 0.7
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
            self.model, self.removed = (
                {
                    new + name.removeprefix(old) if name.startswith(old) else name: value
                    for name, value in paths.items()
                    if not name.startswith(new)
                }
                for paths in (self.model, self.removed)
            )

    def delete(self):
        if self.model:
            del self.model[name := self.chance.choice(sorted(self.model))]
            (self.site.docs / name).unlink()

    def remove(self):
        name, inner = self.chance.choice(FOLDERS) + self.new_name(), self.chance.choice(["", "/diary.txt"])
        write(self.site.docs, {name + inner: (text := f"lindwurm {name}")})
        self.site.sync()
        self.site.remove(name)
        self.removed[name] = text

    def rename_removed(self):
        if self.removed:
            old, new = self.chance.choice(sorted(self.removed)), self.chance.choice(FOLDERS) + self.new_name()
            (self.site.docs / new).parent.mkdir(parents=True, exist_ok=True)
            (self.site.docs / old).rename(self.site.docs / new)
            self.removed[new] = self.removed.pop(old)

    def exclude(self):
        self.excluded = self.chance.choice([None, "b.txt", "z"])
        draft = write(self.site.home, {"draft": f"exclude = {[self.excluded] if self.excluded else []}"})
        (draft / "draft").replace(draft / "config.toml")

    def append_mail(self):
        self.mails.append(self.chance.choice(WORDS))
        with (self.site.docs / "inbox.mbox").open("a") as file:
            file.write(mailbox(self.mails[-1:], first=len(self.mails) // 2))  # some share a subject

    def back_up(self):
        self.backups.append(self.site.back_up(f"{len(self.backups)}.db"))

    def restore(self):
        if self.backups:
            self.site.restore(self.chance.choice(self.backups))

    def steps(self, count):
        weights = {self.write: 8, self.rename: 5, self.rename_folder: 2, self.delete: 2, self.append_mail: 3}
        weights |= {self.remove: 2, self.rename_removed: 3, self.exclude: 2, self.back_up: 1, self.restore: 1}
        for move in self.chance.choices(list(weights), list(weights.values()), k=count):
            move()

    def expected(self):
        files = [(name, text) for name, text in self.model.items() if self.excluded not in name.split("/")]
        return Counter(files + [("inbox.mbox", body) for body in self.mails])

    def indexed(self):
        rows = self.site.rows(
            "SELECT path, text FROM files JOIN documents ON file_id = files.id "
            "JOIN chunks ON chunks.id = documents.id << 16"
        )
        return Counter((self.site.name(path), text.strip().rpartition("\n")[2]) for path, text in rows)

    def finish(self):
        """With all that was removed added again, the index is like a new one."""
        self.site.configure("")
        self.site.sync()
        assert not self.site.holds_bytes("lindwurm")
        for name in self.removed:
            self.site.crawler.add(self.site.docs / name)
        self.site.sync()
        assert self.site.contents() == self.site.fresh_contents()


@pytest.mark.parametrize("seed", [1, 2])
def test_each_sync_makes_the_index_equal_to_the_model(site, seed):
    play = Play(site, seed)
    site.index()
    for _ in range(5):
        play.steps(10)
        site.sync()
        assert play.indexed() == play.expected()
    play.finish()


def test_a_watched_index_follows_the_model(site):
    play = Play(site, 3)
    site.index()
    site.crawler.start()
    for _ in range(8):
        play.steps(6)
        eventually(lambda: play.indexed() == play.expected())
    site.sync()
    site.crawler.stop()
    play.finish()
