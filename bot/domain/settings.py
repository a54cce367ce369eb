"""The keys of `.opbot.yaml` and of the service's `--config` file."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveInt

from bot.domain.forge_data import MergeMethod
from checks.findings import Language, Severity


class Section(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", populate_by_name=True, alias_generator=lambda name: name.replace("_", "-")
    )


class ApprovalSettings(Section):
    enabled: bool = True  # takes effect once owners are configured
    lgtm: NonNegativeInt = 2
    approve: NonNegativeInt = 1
    request_reviews: bool = True
    # With more modules and more commits than these, a pull request looks like a bad rebase and no owner is asked.
    too_wide_modules: PositiveInt = 15
    too_wide_commits: PositiveInt = 30


class ModuleSettings(Section):
    paths: tuple[str, ...]
    approvers: tuple[str, ...] = ()
    reviewers: tuple[str, ...] = ()
    lgtm: NonNegativeInt | None = None
    approve: NonNegativeInt | None = None


class SigInfoOwners(Section):
    sig_info: str


class LabelRule(Section):
    label: str
    operators: tuple[str, ...] = ()  # the accounts whose adding counts; with none, anyone's does


class MergeSettings(Section):
    auto: bool = False
    method: MergeMethod = "squash"
    require_labels: tuple[LabelRule, ...] = ()
    block_labels: tuple[LabelRule, ...] = ()
    squash_above: PositiveInt = 1  # more commits than this bring the needs-squash label
    needs_issue: bool = False  # label a pull request that links no issue


class CiSettings(Section):
    enabled: bool = True  # takes effect once another key is set
    required: tuple[str, ...] = ()
    allow_skipped: tuple[str, ...] = ()
    job_labels: dict[str, str] = {}  # job: the label that its success earns
    labels_from: tuple[str, ...] = ()  # the accounts of a pipeline that reports by labels alone
    workflow: str | None = None  # a workflow file for the forge to dispatch
    url: str | None = None  # --config only


class ClaSettings(Section):
    enabled: bool = True  # takes effect once `signers` or `url` is set
    signers: tuple[str, ...] = ()
    url: str | None = None  # --config only
    sign_url: str | None = None  # the page where people sign


class CheckSettings(Section):
    enabled: bool = True
    block_on: Severity | None = None
    exclude: tuple[str, ...] = ()
    rules: dict[str, Literal["on", "off"] | Severity] = {}
    inline: NonNegativeInt = 10  # the most inline comments a head


class LabelNames(Section):
    lgtm: str = "lgtm"
    approved: str = "approved"
    keeper: str = "keeper_approved"
    cla_yes: str = "cann-cla/yes"
    cla_no: str = "cann-cla/no"
    ci_running: str = "ci-pipeline-running"
    ci_passed: str = "ci-pipeline-passed"
    ci_failed: str = "ci-pipeline-failed"
    needs_squash: str = "stat/needs-squash"
    needs_issue: str = "needs-issue"
    squash: str = "merge/squash"
    rebase: str = "merge/rebase"


class IssueSettings(Section):
    sweep: bool = False


class Settings(Section):
    language: Language = "en"
    maintainers: tuple[str, ...] = ()
    approvals: ApprovalSettings = ApprovalSettings()
    modules: dict[str, ModuleSettings] = {}
    owners: SigInfoOwners | Literal["codeowners"] | None = None
    merge: MergeSettings = MergeSettings()
    ci: CiSettings = CiSettings()
    cla: ClaSettings = ClaSettings()
    checks: CheckSettings = CheckSettings()
    labels: LabelNames = LabelNames()
    label_families: tuple[str, ...] = ()  # besides kind, priority and sig: `device` gives /device and /remove-device
    issues: IssueSettings = IssueSettings()

    @property
    def approvals_on(self) -> bool:
        return self.approvals.enabled and bool(self.modules or self.maintainers or self.owners)

    @property
    def cla_on(self) -> bool:
        return self.cla.enabled and bool(self.cla.signers or self.cla.url)

    @property
    def ci_on(self) -> bool:
        ci = self.ci
        return ci.enabled and bool(ci.required or ci.job_labels or ci.labels_from or ci.workflow or ci.url)
