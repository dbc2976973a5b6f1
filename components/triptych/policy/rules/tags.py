"""Machines and disks have the required tags. A machine's may come from its group, its template, or both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from triptych.core.driver import Cloud
from triptych.policy.conventions import Limits
from triptych.policy.facts import LATE, Resource, Value
from triptych.policy.violation import Finding


class _Lack(NamedTuple):
    """The required tags that something is not seen to have."""

    keys: frozenset[str]
    is_late: bool


def required_tags(resource: Resource, limits: Limits) -> Iterator[Finding]:
    """Templates, and what is launched from them, are judged by `Launches`."""
    facts = resource.facts
    if limits.required_tags and facts.tags is not None and not facts.is_template_or_launched:
        yield from _findings(resource, _lack(resource, limits.required_tags))


class Launches:
    """Pairs groups and machines with their templates. A template that nothing uses must suffice by itself."""

    def __init__(self, required: Sequence[str]) -> None:
        self._required = required
        self._templates: list[Resource] = []
        self._launched: list[Resource] = []
        self._in_no_template: dict[Cloud, frozenset[str]] = {}
        self._refused: set[tuple[str, str]] = set()

    def add(self, resource: Resource) -> None:
        if resource.facts.templates:
            self._launched.append(resource)
        elif resource.facts.aliases is not None:
            self._templates.append(resource)
            lack = _lack(resource, self._required)
            so_far = self._in_no_template.get(resource.cloud, lack.keys)
            self._in_no_template[resource.cloud] = frozenset() if lack.is_late else so_far & lack.keys

    def early_findings(self, resource: Resource) -> Iterator[Finding]:
        """What it lacks whichever template it uses, so that an update stops before it is made."""
        if not resource.facts.templates or (own := _lack(resource, self._required)).is_late:
            return
        if keys := own.keys & self._in_no_template.get(resource.cloud, own.keys):
            self._refused.add((resource.type, resource.name))
            yield from _findings(resource, _Lack(keys, is_late=False))

    def findings(self) -> Iterator[tuple[Resource, Finding]]:
        """The verdicts on all that was added, once the whole stack has been seen."""
        index = _Index(self._templates, self._required)
        for resource in self._launched:
            own, lacks = _lack(resource, self._required), list[_Lack]()
            for reference in resource.facts.templates:
                lacks.append(_together(own, index.lacks_of(resource, reference)))
            if (resource.type, resource.name) not in self._refused:
                is_late = all(each.is_late for each in lacks if each.keys)
                lack = _Lack(frozenset().union(*(each.keys for each in lacks)), is_late)
                yield from ((resource, finding) for finding in _findings(resource, lack))
        for template in index.unused():
            yield from ((template, each) for each in _findings(template, _lack(template, self._required)))


class _Index:
    """A stack's templates, by each name that a group or a machine may know them by."""

    def __init__(self, templates: Sequence[Resource], required: Sequence[str]) -> None:
        self._templates = templates
        self._lacks: defaultdict[tuple[Cloud, Value | None], set[_Lack]] = defaultdict(set)
        self._used: set[tuple[Cloud, Value | None]] = set()
        for template in templates:
            for key in self._keys(template):
                self._lacks[key].add(_lack(template, required))

    def lacks_of(self, resource: Resource, reference: Sequence[Value]) -> set[_Lack]:
        """What each template that the reference may mean lacks. There is none if it is another stack's."""
        names = [each for each in reference if isinstance(each, str)]
        # A reference that is known can still mean a template whose id is not. Any other may mean them all.
        last_resort = LATE if names and LATE not in reference else None
        tries: list[Sequence[Value | None]] = [names, resource.facts.depends_on, [last_resort]]
        for aliases in tries:
            if keys := [(resource.cloud, each) for each in aliases if (resource.cloud, each) in self._lacks]:
                self._used.update(keys)
                return set().union(*(self._lacks[key] for key in keys))
        return set()

    def unused(self) -> list[Resource]:
        return [each for each in self._templates if self._used.isdisjoint(self._keys(each))]

    @staticmethod
    def _keys(template: Resource) -> list[tuple[Cloud, Value | None]]:
        return [(template.cloud, alias) for alias in (None, *(template.facts.aliases or ()))]


def _together(own: _Lack, templates: set[_Lack]) -> _Lack:
    """What machines lack that get their own tags, and those of one of these templates."""
    if not templates:
        return own
    keys = frozenset().union(*(own.keys & each.keys for each in templates))
    is_certain = all(own.keys & each.keys and not each.is_late for each in templates)
    return _Lack(keys, own.is_late or not is_certain)


def _lack(resource: Resource, required: Sequence[str]) -> _Lack:
    # Azure ignores the case of keys, and GCP takes only lower case.
    fold, tags = str if resource.cloud == "aws" else str.lower, resource.facts.tags or ()
    present = {fold(key) for key in tags if isinstance(key, str)}
    keys = (key.lower() if resource.cloud == "gcp" else key for key in required)
    return _Lack(frozenset(key for key in keys if fold(key) not in present), LATE in tags)


def _findings(resource: Resource, lack: _Lack) -> Iterator[Finding]:
    if not lack.keys:
        return
    missing, noun = ", ".join(sorted(lack.keys)), "labels" if resource.cloud == "gcp" else "tags"
    whose = "its" if not resource.facts.tags_go_in else "its machines'"
    fault = f"{whose} {noun} are not known yet, and may lack" if lack.is_late else f"{whose} {noun} lack"
    remedy = (
        f"Add {missing} to {resource.facts.tags_go_in}." if resource.facts.tags_go_in else f"Add {missing}."
    )
    yield Finding(f"{fault} {missing}, which `requiredTags` asks for", remedy, lack.is_late)
