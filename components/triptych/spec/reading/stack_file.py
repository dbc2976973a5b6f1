"""Finds a description in a stack's config, and reads it alike with and without the engine.

Pulumi passes a stack's config in one environment variable, so a large description belongs in a blueprint.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic.alias_generators import to_camel

from triptych.core.driver import all_drivers
from triptych.core.errors import TriptychError
from triptych.spec.reading.document import Entry, Origin, parse, read_yaml
from triptych.spec.reading.engine_values import as_typed, decode, refuse_unreadable_numbers
from triptych.spec.reading.project import EXTENSIONS, Project, offered_stack
from triptych.spec.reading.references import is_extension_key
from triptych.spec.reading.round_trip import refuse_rewritten_values

_REGION_KEYS = {driver.region_key for driver in all_drivers()}
STACK_FILE_KEYS = ("config", "encryptedkey", "encryptionsalt", "environment", "secretsprovider")
_TRIPTYCH_ONLY_KEYS = {
    "addresses",
    "defaults",
    "include",
    "instances",
    "loadBalancers",
    "namePrefix",
    "network",
}


@dataclass(frozen=True)
class Source:
    """A description as written, and the stack that it is for."""

    description: Entry
    project: str
    stack: str
    provider_config: Mapping[str, Entry] = field(default_factory=dict)
    environment: Entry | None = None
    """The Pulumi ESC environments that the stack file names, which only the engine can open."""

    def overriding(self, **options: str | None) -> "Source":
        """Returns a copy with top-level values from the command line."""
        given = {key: Entry(value, Origin(path=f"--{key}")) for key, value in options.items() if value}
        description = self.description.holding(self.description.fields | given) if given else self.description
        # A region chosen for one run takes the place of the provider's too.
        dropped = _REGION_KEYS if "region" in given else ()
        config = {key: entry for key, entry in self.provider_config.items() if key not in dropped}
        return replace(self, description=description, provider_config=config)


def names_a_file(target: str | Path) -> bool:
    """Says whether a command's target is a file, and not the name of a stack."""
    return Path(target).is_file() or Path(target).suffix in EXTENSIONS


def from_target(target: str | Path) -> Source:
    """Reads a stack by its name, or a stack file or blueprint by its path."""
    file = Path(target) if names_a_file(target) else Project.require(Path()).require_stack_file(str(target))
    document = read_yaml(file)
    project = Project.of_file(file)
    name, stack = project.name if project else "triptych", file.stem.removeprefix("Pulumi.")
    if "config" in document.fields or file.name.startswith("Pulumi."):
        _refuse_ignored_keys(document, name)
        if "config" in document.fields:
            refuse_unreadable_numbers(document.fields["config"])
        _refuse_rewrites(document, name)
        config = {key: _decoded(entry) for key, entry in _written_config(project, document, name).items()}
        source, environment = _split(config, document.origin, name, stack), document.fields.get("environment")
        source = _with_request(source, project)
        return replace(source, environment=environment) if environment and environment.value else source
    return Source(document, name, stack)


def from_engine(
    config: Mapping[str, str], secret_keys: Collection[str], project_name: str, stack: str, *, whole: bool
) -> Source:
    """Reads the engine's config, and adds each value's line and its text as typed from the stack file.

    `whole` says that the config is all that there is to the deployment.
    """
    project = Project.of_program(project_name)
    file = project.stack_file(stack) if project else None
    document = read_yaml(file) if file and file.is_file() else Entry({}, Origin())
    if whole:
        _refuse_ignored_keys(document, project_name)
        _refuse_rewrites(document, project_name)
    written = _written_config(project, document, project_name) if document.origin.file else {}
    entries = {}
    for key, text in config.items():
        short = _own_key(key, project_name)
        if short is None and key not in _REGION_KEYS:
            continue
        origin = Origin(path=short or key, folder=document.origin.folder)
        if key in secret_keys and short not in (None, "secrets"):
            entries[key] = _redacted(written.get(key), origin)
        else:
            entries[key] = as_typed(decode(text), _decoded(written[key]) if key in written else None, origin)
    source = _split(entries, document.origin, project_name, stack)
    if whole:
        return _with_request(source, project)
    if offered_stack(stack) and file and file.is_file():  # Its own config does not say where it is.
        requested = from_target(file).description
        place = {key: entry for key, entry in requested.fields.items() if key in ("cloud", "region")}
        return replace(source, description=requested.holding(place))
    return source


def _with_request(source: Source, project: Project | None) -> Source:
    """Gives a Crossplane resource's stack the description that it is made from. Any other stays as it is."""
    if not (offered := offered_stack(source.stack)):
        return source
    # Few stacks need the module, and every command's start would pay for it.
    from triptych.spec.reading.request import requested_description

    project = project or Project.require(Path())
    # What Pulumi.yaml gives every stack is in the offered one already, beneath that stack's own values.
    own = {
        key: entry for key, entry in source.description.fields.items() if entry.origin.file != project.file
    }
    description = requested_description(
        from_target(project.require_stack_file(offered)).description,
        source.description.holding(own),
        f"{source.project}/{source.stack}",
    )
    return replace(source, description=description)


def _refuse_ignored_keys(document: Entry, project: str) -> None:
    """Refuses keys that Pulumi would ignore, since a stack that lost its `include` would delete every machine."""
    problems = [
        entry.origin.problem("Pulumi ignores a key that stands here", "Indent it under `config:`.")
        for key, entry in document.fields.items()
        if key not in STACK_FILE_KEYS and not is_extension_key(key)
    ]
    for key, entry in _config_of(document, project).items():
        name = to_camel(key.rpartition(":")[2])
        is_a_tree = name == "organization" and entry.fields  # As text, it may be a provider's key.
        if not _own_key(key, project) and (name in _TRIPTYCH_ONLY_KEYS or is_a_tree):
            message = f"this project is called '{project}'"
            problems.append(entry.origin.problem(message, "Remove the key's prefix."))
    if problems:
        raise TriptychError(*problems)


def _refuse_rewrites(document: Entry, project: str) -> None:
    config = _config_of(document, project)
    own = {short: entry for key, entry in config.items() if (short := _own_key(key, project))}
    plugins = {driver.plugin for driver in all_drivers()}
    providers = {
        key: entry
        for key, entry in config.items()
        if key.partition(":")[0] in plugins and not _own_key(key, project)
    }
    refuse_rewritten_values(own, providers)


def _decoded(entry: Entry) -> Entry:
    """Parses JSON text, as `pulumi config set instances '{...}'` stores it. The program sees it as a map."""
    if isinstance(entry.value, str) and decode(entry.value) is not entry.value:
        return parse(entry.value, entry.origin, is_json=True)
    return entry


def _redacted(written: Entry | None, origin: Origin) -> Entry:
    """Returns a placeholder for a misplaced secret, so that it is refused without being quoted."""
    if written and any("secure" in entry.fields for entry in written.walk()):
        return written
    return Entry({"secure": Entry(None, origin)}, origin)


def _own_key(key: str, project: str) -> str | None:
    """Returns a config key without its prefix, or None if it is not the description's."""
    namespace, _, name = key.rpartition(":")
    return name if namespace in (project, "triptych") else None


def _written_config(project: Project | None, document: Entry, name: str) -> dict[str, Entry]:
    """Returns the config by full key, with what Pulumi.yaml gives every stack under `value` or `default`."""
    settings = read_yaml(project.file) if project else None
    # There, a `config` that is text names the folder of the stack files.
    shared = _config_of(settings, name) if settings and not settings.text("config") else {}
    values = {
        key: entry.fields.get("value") or entry.fields.get("default") or entry
        for key, entry in shared.items()
    }
    given = {key: entry for key, entry in values.items() if "type" not in entry.fields}
    return given | _config_of(document, name)


def _config_of(document: Entry, project: str) -> dict[str, Entry]:
    config = document.fields.get("config", Entry(None, document.origin))
    if not isinstance(config.value, dict | None):
        problem = config.origin.problem("config must be a map", "Write `key: value` pairs under it.")
        raise TriptychError(problem)
    entries: dict[str, Entry] = {}
    for key, entry in config.fields.items():
        _put_once(entries, key if ":" in key else f"{project}:{key}", entry)
    return entries


def _put_once(entries: dict[str, Entry], key: str, entry: Entry) -> None:
    first = entries.setdefault(key, entry)
    if first is not entry:
        message = f"this is also set as {first.origin.path}"
        raise TriptychError(entry.origin.problem(message, "Keep one of the two."))


def _split(config: dict[str, Entry], origin: Origin, project: str, stack: str) -> Source:
    own: dict[str, Entry] = {}
    for key, entry in config.items():
        if short := _own_key(key, project):
            _put_once(own, short, entry)
    return Source(Entry(own, origin), project, stack, config)
