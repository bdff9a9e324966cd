"""Which values a tool may get. A tool can be a web search, or anything else outside."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from analyzer_service.engine.registry import canonical
from analyzer_service.vault.vault import Entry

RestoreMode = Literal["allowlisted", "all", "none"]
_TOOL = "tool:"


def tool_origin(tool: str) -> str:
    return _TOOL + tool


@dataclass(frozen=True)
class ToolPolicy:
    mode: RestoreMode
    receives_pii: Mapping[str, bool | list[str]]

    def allows(self, tool: str, entry: Entry) -> bool:
        if self.mode != "allowlisted":
            return self.mode == "all"
        return self._is_marked(tool, entry.entity_type) and not _is_other_tools(entry, tool)

    def _is_marked(self, tool: str, entity_type: str) -> bool:
        types = self.receives_pii.get(tool, False)
        return types if isinstance(types, bool) else canonical(entity_type) in map(canonical, types)


def _is_other_tools(entry: Entry, tool: str) -> bool:
    """Text that one tool fetched must not be able to send that tool's data on to another."""
    only_tools = bool(entry.origins) and all(origin.startswith(_TOOL) for origin in entry.origins)
    return only_tools and tool_origin(tool) not in entry.origins
