"""The calls that the engine makes to a policy pack."""

from collections.abc import Callable, Mapping
from typing import Any

import grpc  # type: ignore[import-untyped]
from pulumi.runtime import is_dry_run
from pulumi.runtime.proto import analyzer_pb2 as wire

from triptych.policy.conventions import RULES, Conventions, ConventionsFile
from triptych.policy.facts import LATE, Fields, Resource, template_aliases
from triptych.policy.judge import Judge
from triptych.policy.pack.properties import fields, provider_fields
from triptych.policy.pack.publishers import Publishers
from triptych.policy.readers import has_reader, read
from triptych.policy.rules.images import is_allowed
from triptych.policy.violation import Violation

_NAME, _VERSION = "triptych", "1"


class Analyzer:
    """Takes no config, so that nothing but the conventions file sets a level."""

    def __init__(self, file: ConventionsFile) -> None:
        self._file = file
        self._publishers = Publishers()
        self._providers: dict[str, Fields] = {}
        self._stack: tuple[Conventions, Judge] | None = None
        self._over_budget = False
        self._launches: dict[str, Resource] = {}

    def handler(self) -> Any:
        """Requests come as bytes, so that some are never parsed. Remediate is quickest left unimplemented."""
        methods: dict[str, Callable[[bytes, object], bytes]] = {
            "Analyze": self._analyze,
            "AnalyzeStack": self._analyze_stack,
            "GetAnalyzerInfo": self._info,
            **dict.fromkeys(("Configure", "ConfigureStack", "GetPluginInfo", "Cancel"), _nothing),
        }
        handlers = {name: grpc.unary_unary_rpc_method_handler(method) for name, method in methods.items()}
        return grpc.method_handlers_generic_handler("pulumirpc.Analyzer", handlers)

    def _info(self, request: bytes, context: object) -> bytes:
        policies = [wire.PolicyInfo(name=rule, enforcementLevel=wire.MANDATORY) for rule in RULES]
        return wire.AnalyzerInfo(name=_NAME, version=_VERSION, policies=policies).SerializeToString()

    def _analyze(self, raw: bytes, context: object) -> bytes:
        request = wire.AnalyzeRequest.FromString(raw)
        if not self._stack:
            conventions = self._file.for_stack(request.urn.removeprefix("urn:pulumi:").partition("::")[0])
            self._stack = conventions, Judge(conventions, final=False)
        conventions, judge = self._stack
        limits = conventions.limits
        if not (has_reader(request.type) or limits.regions or limits.monthly_budget_usd is not None):
            return b""
        if request.provider.urn not in self._providers:
            self._providers[request.provider.urn] = provider_fields(request.provider.properties)
        resource = read(
            request.name, request.type, fields(request.properties), self._providers[request.provider.urn]
        )
        if not resource:
            return b""
        self._trace_images(resource, request.provider, conventions, judge)
        if judge.traces_templates and resource.facts.is_template_or_launched:
            self._launches[request.urn] = resource
        violations = judge.resource(resource)
        # An update that was not previewed stops at the resource that breaks the budget, before it is made.
        if not (self._over_budget or is_dry_run()) and (over := judge.total(with_gaps=False)):
            violations, self._over_budget = violations + over, True
        return _response(violations)

    def _analyze_stack(self, raw: bytes, context: object) -> bytes:
        if not self._stack:
            return b""
        _, judge = self._stack
        if self._launches:
            self._trace_templates(wire.AnalyzeStackRequest.FromString(raw))
        urns = {(each.type, each.name): urn for urn, each in self._launches.items()}
        return _response([*judge.launches(), *(() if self._over_budget else judge.total())], urns)

    def _trace_templates(self, stack: wire.AnalyzeStackRequest) -> None:
        """Only this last request has the templates' ids, and says what each resource depends on."""
        for each in stack.resources:
            if not (resource := self._launches.get(each.urn)):
                continue
            facts = resource.facts
            facts.depends_on = [urn for urns in each.propertyDependencies.values() for urn in urns.urns]
            if facts.aliases is not None:
                aliases = (each.urn, *facts.aliases, *template_aliases(fields(each.properties)))
                facts.aliases = [alias for alias in aliases if alias is not LATE]

    def _trace_images(
        self,
        resource: Resource,
        provider: wire.AnalyzerProviderResource,
        conventions: Conventions,
        judge: Judge,
    ) -> None:
        allowed, facts = conventions.limits.images, resource.facts
        if resource.cloud == "aws" and allowed and judge.applies("images"):
            region = facts.region if isinstance(facts.region, str) else None
            facts.images = [
                self._publishers.look_up(image, region, provider)
                if isinstance(image, str)
                and image.startswith("ami-")
                and not is_allowed("aws", image, allowed)
                else image
                for image in facts.images
            ]


def _nothing(request: bytes, context: object) -> bytes:
    return b""


def _response(violations: list[Violation], urns: Mapping[tuple[str, str], str] | None = None) -> bytes:
    diagnostics = [
        wire.AnalyzeDiagnostic(
            urn=(urns or {}).get((violation.type, violation.resource), ""),
            policyName=violation.rule,
            policyPackName=_NAME,
            policyPackVersion=_VERSION,
            message=f"{violation.message}\n{violation.remedy}",
            enforcementLevel=wire.MANDATORY if violation.blocks else wire.ADVISORY,
        )
        for violation in violations
    ]
    return wire.AnalyzeResponse(diagnostics=diagnostics).SerializeToString()
