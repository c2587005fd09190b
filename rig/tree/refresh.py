# SPDX-License-Identifier: GPL-2.0
"""Write the queue anew from one base's commits, and carry what changed over to the other bases.

    refresh.py DIR EDITED_BASE carry|only BASE...

rig/tree/queue has filled DIR. For each base it has:

    BASE/updates    the stock trees that the patches have to fit, the newest first, each with
                    the files of patches/older that it needs behind tabs
    BASE/old/       the patches as they were, with their order in "series"
    BASE/series     the order that they are to have

and "work" is the git tree of the edited base. The new patches go to DIR/new.
"""

import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from hunks import beside_neighbours, fitted_hunks
from weave import weave

# A step's message is kept as if it were one more file, which is empty before the step.
MESSAGE = "the message"

TEMPORARY = tempfile.TemporaryDirectory()


class MisfitError(Exception):
    """A patch does not apply to a stock tree."""


@dataclass
class Step:
    """What one patch does in one base: each file's text before and after."""

    changes: dict[str, tuple[str, str]] = field(default_factory=dict)

    def redone(self, file: str, text: str) -> str | None:
        """text with this step's change to file, or None if the two collide."""
        if file not in self.changes:
            return text
        return merge(text, *self.changes[file])


class Tree:
    """A stock tree, as the steps so far have changed it."""

    def __init__(self, stock: Path) -> None:
        self.stock = stock
        self.texts: dict[str, str] = {}

    def text(self, file: str) -> str:
        if file == MESSAGE:
            return ""
        if file not in self.texts:
            self.texts[file] = (self.stock / file).read_text("latin-1")
        return self.texts[file]


def run(*command: str | Path, given: str = "") -> tuple[int, str]:
    done = subprocess.run(command, input=given.encode("latin-1"), capture_output=True, check=False)
    return done.returncode, done.stdout.decode("latin-1")


def saved(name: str, text: str) -> Path:
    path = Path(TEMPORARY.name, name)
    path.write_text(text, "latin-1")
    return path


def bare_diff(before: str, after: str) -> str:
    return run("git", "diff", "--no-index", "-U0", saved("before", before), saved("after", after))[1]


def merge(text: str, before: str, after: str) -> str | None:
    """text with the change from before to after, or None if the two collide."""
    if text == before or before == after:
        return after if text == before else text
    files = saved("text", text), saved("before", before), saved("after", after)
    conflicts, merged = run("git", "merge-file", "-p", *files)
    return beside_neighbours(text, before, bare_diff(before, after)) if conflicts else merged


def patched(text: str, diff: str) -> str | None:
    failed, result = run("patch", "-F0", "-f", "-s", "-r-", "-o-", saved("text", text), given=diff)
    return None if failed else result


def apply_patch(path: Path, tree: Tree) -> Step:
    message, diffs = path.read_text("latin-1").split("\n---\n", 1)
    step = Step({MESSAGE: ("", message + "\n")})
    for diff in ("\n" + diffs).split("\ndiff --git a/")[1:]:
        file = diff.split()[0]
        after = patched(tree.text(file), diff.rstrip("\n") + "\n")
        if after is None:
            raise MisfitError(f"{path.name} does not fit {tree.stock / file}")
        step.changes[file] = (tree.text(file), after)
        tree.texts[file] = after
    return step


def steps_of_patches(folder: Path, stock: Path) -> dict[str, Step]:
    tree = Tree(stock)
    return {name: apply_patch(folder / name, tree) for name in (folder / "series").read_text().split()}


def lead_with_fitting(folder: Path, updates: list[Tree]) -> dict[str, Step]:
    """The steps of the patches in the newest update that they fit, which becomes the first.

    A new update often changes only a hunk's context, which texts_of() then leaves out.
    """
    for index, update in enumerate(updates):
        try:
            steps = steps_of_patches(folder, update.stock)
        except MisfitError as misfit:
            print(f"{misfit}; trying the update before it")
            continue
        updates.insert(0, updates.pop(index))
        return steps
    sys.exit("fgraph: the patches fit no update")


def steps_of_commits(work: Path) -> dict[str, Step]:
    def git(*arguments: str) -> str:
        return run("git", "-C", work, *arguments)[1]

    steps = {}
    for commit in git("rev-list", "--reverse", "stock..").split():
        lines = git("log", "-1", "--format=Subject: %B", commit).splitlines(keepends=True)
        names = [line.split()[1] for line in lines if line.startswith("Patch: ")]
        if not names:
            sys.exit(f"fgraph: '{lines[0].strip()}' has no 'Patch: NAME.patch' trailer")
        message = "".join(line for line in lines if not line.startswith("Patch: "))
        steps[names[0]] = Step({MESSAGE: ("", message.rstrip("\n") + "\n")})
        for file in git("diff", "--name-only", f"{commit}^", commit).split():
            texts = git("show", f"{commit}^:{file}"), git("show", f"{commit}:{file}")
            steps[names[0]].changes[file] = texts
    return steps


def edits_between(old: dict[str, Step], new: dict[str, Step], stock: Path) -> dict[str, Step]:
    """For each patch, the change from what the old one would do in its place to what the new does."""
    tree, edits = Tree(stock), {}
    for name, step in new.items():
        was = old.get(name, Step())
        edits[name] = Step()
        for file in was.changes | step.changes:
            before = tree.text(file)
            after = step.changes.get(file, (before, before))[1]
            unedited = was.redone(file, before)
            if unedited is None:
                unedited = was.changes[file][1]
            if unedited != after:
                edits[name].changes[file] = (unedited, after)
            tree.texts[file] = after
    return edits


def carried(
    base: str, names: list[str], old: dict[str, Step], edits: dict[str, Step], stock: Path
) -> dict[str, Step]:
    tree, steps = Tree(stock), {}
    for name in names:
        was, edit = old.get(name, Step()), edits.get(name, Step())
        steps[name] = Step()
        for file in was.changes | edit.changes:
            if file != MESSAGE and not (stock / file).exists():
                print(f"{name}: {base} has no {file}")
                continue
            before = tree.text(file)
            unedited = was.redone(file, before)
            if unedited is None:
                sys.exit(f"fgraph: in {base}, {name} now collides with an earlier patch in {file}")
            after = edit.redone(file, unedited)
            if after is None:
                print(f"{name}: the change to {file} does not fit {base}; make it there too")
            elif after != unedited:
                print(f"{name}: carried the change to {file} over to {base}")
            after = unedited if after is None else after
            if after != before:
                steps[name].changes[file] = (before, after)
            tree.texts[file] = after
        if MESSAGE not in steps[name].changes:
            sys.exit(f"fgraph: patches/series gives {base} the patch {name}, which nobody has made")
    return steps


def update_from(line: str) -> Tree:
    stock, *older = line.split("\t")
    tree = Tree(Path(stock))
    for path in older:
        apply_patch(Path(path), tree)
    return tree


def texts_of(steps: dict[str, Step], updates: list[Tree]) -> dict[str, dict[str, str]]:
    """Each patch's message and its diff of each file. The updates get the patches on the way."""
    texts: dict[str, dict[str, str]] = {}
    for name, step in steps.items():
        texts[name] = {MESSAGE: step.changes[MESSAGE][1]}
        for file in step.changes.keys() - {MESSAGE}:
            before, after = step.changes[file]
            versions = [update.text(file) for update in updates]
            hunks = fitted_hunks(before, bare_diff(before, after), versions)
            texts[name][file] = f"diff --git a/{file} b/{file}\n--- a/{file}\n+++ b/{file}\n{hunks}"
            for update in updates:
                result = patched(update.text(file), texts[name][file])
                if result is None or (update is updates[0] and result != after):
                    sys.exit(f"fgraph: {name} does not fit {update.stock / file}; move the hook")
                update.texts[file] = result
    return texts


def woven_patch(texts: dict[str, dict[str, str]]) -> str:
    """texts has, for each base of the patch, the message and each file's diff."""
    files = sorted({file for of_base in texts.values() for file in of_base} - {MESSAGE})
    woven = [
        weave({base: of_base.get(file, "") for base, of_base in texts.items()}, file != MESSAGE)
        for file in [MESSAGE, *files]
    ]
    return woven[0] + "---\n" + "".join(woven[1:])


def main(top: Path, edited: str, carry: bool, bases: list[str]) -> None:
    updates = {
        base: [update_from(line) for line in (top / base / "updates").read_text().splitlines()]
        for base in bases
    }
    old = {base: lead_with_fitting(top / base / "old", updates[base]) for base in bases}
    leading = {base: updates[base][0].stock for base in bases}
    series = {base: (top / base / "series").read_text().split() for base in bases}

    commits = steps_of_commits(top / "work")
    if list(commits) != series[edited]:
        sys.exit(f"fgraph: first make patches/series list these for {edited}: {' '.join(commits)}")
    edits = edits_between(old[edited], commits, leading[edited]) if carry else {}

    texts: dict[str, dict[str, dict[str, str]]] = {}
    for base in bases:
        steps = commits
        if base != edited:
            steps = carried(base, series[base], old[base], edits, leading[base])
        for name, of_base in texts_of(steps, updates[base]).items():
            texts.setdefault(name, {})[base] = of_base

    (top / "new").mkdir()
    for name, of_patch in texts.items():
        (top / "new" / name).write_text(woven_patch(of_patch), "latin-1")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3] == "carry", sys.argv[4:])
