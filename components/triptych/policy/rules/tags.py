"""Machines and disks have the required tags. A machine's may come from its group, its template, or both.

An autoscaling group gives the tags that say `propagate_at_launch`, and a launch template only its
`tag_specifications` for `instance`. A fleet's or a spot request's own tags never reach its machines. A GCP managed
group adds its `all_instances_config`, and an Azure scale set gives its own.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from triptych.core.driver import Cloud, get_driver
from triptych.policy.arguments import UNRESOLVED, Value
from triptych.policy.conventions import Limits
from triptych.policy.facts import CloudResource
from triptych.policy.violation import Finding


class _Missing(NamedTuple):
    """The required tags that something is not seen to have."""

    keys: frozenset[str]
    is_unresolved: bool

    @property
    def certain_keys(self) -> frozenset[str]:
        return frozenset() if self.is_unresolved else self.keys


def required_tags(resource: CloudResource, limits: Limits) -> Iterator[Finding]:
    """Checks a machine or a disk. `TemplateTags` checks templates, and what is launched from them."""
    facts = resource.facts
    if limits.required_tags and facts.tags is not None and not facts.is_or_uses_template:
        yield from _findings(resource, _missing(resource, limits.required_tags))


class TemplateTags:
    """Pairs groups and machines with their templates. A template that nothing uses must suffice by itself."""

    def __init__(self, required: Sequence[str]) -> None:
        self._required = required
        self._templates: list[CloudResource] = []
        self._launched: list[CloudResource] = []
        self._in_no_template: dict[Cloud, frozenset[str]] = {}
        self._by_address: dict[str, _Missing] = {}
        self._refused: set[tuple[str, str]] = set()

    def add(self, resource: CloudResource) -> None:
        if resource.facts.templates:
            self._launched.append(resource)
        elif resource.facts.aliases is not None:
            self._templates.append(resource)
            missing = _missing(resource, self._required)
            so_far = self._in_no_template.get(resource.cloud, missing.keys)
            self._in_no_template[resource.cloud] = so_far & missing.certain_keys
            self._by_address |= dict.fromkeys(resource.facts.addresses, missing)

    def early_findings(self, resource: CloudResource) -> Iterator[Finding]:
        """Finds what a resource lacks with any template that it may use, so that an update stops before it is made."""
        if not resource.facts.templates:
            return
        own = _missing(resource, self._required).certain_keys
        traced = [self._by_address[each] for each in resource.facts.depends_on if each in self._by_address]
        if traced:
            keys = own.intersection(*(each.certain_keys for each in traced))
        else:
            keys = own & self._in_no_template.get(resource.cloud, own)
        if keys:
            self._refused.add((resource.type, resource.name))
            yield from _findings(resource, _Missing(keys, is_unresolved=False))

    def findings(self) -> Iterator[tuple[CloudResource, Finding]]:
        """Checks all that was added, once the whole stack has been seen."""
        index = _TemplateIndex(self._templates, self._required)
        for resource in self._launched:
            own = _missing(resource, self._required)
            gaps = [_combine(own, index.missing_in(resource, each)) for each in resource.facts.templates]
            if (resource.type, resource.name) not in self._refused:
                is_unresolved = all(each.is_unresolved for each in gaps if each.keys)
                missing = _Missing(frozenset().union(*(each.keys for each in gaps)), is_unresolved)
                yield from ((resource, finding) for finding in _findings(resource, missing))
        for template in index.unused():
            yield from ((template, each) for each in _findings(template, _missing(template, self._required)))


class _TemplateIndex:
    """A stack's templates, by each name that a group or a machine may know them by."""

    def __init__(self, templates: Sequence[CloudResource], required: Sequence[str]) -> None:
        self._templates = templates
        self._missing_by_name: defaultdict[tuple[Cloud, Value | None], set[_Missing]] = defaultdict(set)
        self._used: set[tuple[Cloud, Value | None]] = set()
        for template in templates:
            for key in self._keys(template):
                self._missing_by_name[key].add(_missing(template, required))

    def missing_in(self, resource: CloudResource, reference: Sequence[Value]) -> set[_Missing]:
        """Finds what is missing in each template that a reference may mean. Another stack's gives nothing."""
        names = [each for each in reference if isinstance(each, str)]
        # A reference that is known can still mean a template whose id is not. Any other may mean them all.
        last_resort = UNRESOLVED if names and UNRESOLVED not in reference else None
        tries: list[Sequence[Value | None]] = [names, resource.facts.depends_on, [last_resort]]
        for aliases in tries:
            keys = {(resource.cloud, each) for each in aliases} & self._missing_by_name.keys()
            if keys:
                self._used.update(keys)
                return set().union(*(self._missing_by_name[key] for key in keys))
        return set()

    def unused(self) -> list[CloudResource]:
        return [each for each in self._templates if self._used.isdisjoint(self._keys(each))]

    @staticmethod
    def _keys(template: CloudResource) -> list[tuple[Cloud, Value | None]]:
        return [(template.cloud, alias) for alias in (None, *(template.facts.aliases or ()))]


def _combine(own: _Missing, templates: set[_Missing]) -> _Missing:
    """Finds what machines lack that get their own tags, and those of one of these templates."""
    if not templates:
        return own
    keys = frozenset().union(*(own.keys & each.keys for each in templates))
    is_certain = all(own.keys & each.certain_keys for each in templates)
    return _Missing(keys, own.is_unresolved or not is_certain)


def _missing(resource: CloudResource, required: Sequence[str]) -> _Missing:
    case, tags = get_driver(resource.cloud).readers.tag_key_case, resource.facts.tags or ()
    fold = str if case == "sensitive" else str.lower
    present = {fold(key) for key in tags if isinstance(key, str)}
    keys = map(str.lower, required) if case == "lower" else required
    return _Missing(frozenset(key for key in keys if fold(key) not in present), UNRESOLVED in tags)


def _findings(resource: CloudResource, missing: _Missing) -> Iterator[Finding]:
    if not missing.keys:
        return
    keys, location = ", ".join(sorted(missing.keys)), resource.facts.tags_location
    whose = "its machines'" if location else "its"
    fault = "are not known yet, and may lack" if missing.is_unresolved else "lack"
    word = get_driver(resource.cloud).readers.tags_word
    remedy = f"Add {keys} to {location}." if location else f"Add {keys}."
    message = f"{whose} {word} {fault} {keys}, which `requiredTags` asks for"
    yield Finding(message, remedy, missing.is_unresolved)
