"""The `geomsan` plugin."""

from typing import Any

from mkdocs.config import Config, config_options
from mkdocs.config.base import ValidationError
from mkdocs.config.defaults import MkDocsConfig

from geomsan.hosts.mkdocs.base import DrivingPlugin
from geomsan.hosts.mkdocs.export_options import ExportOptions
from geomsan.patches.mkdocs import load_in_place_of
lazy from geomsan.hosts.mkdocs.jupyter import take_over

_JUPYTER = "mkdocs-jupyter"


class _Seconds(config_options.OptionallyRequired[float]):
    def run_validation(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or value <= 0:
            raise ValidationError(f"expected a positive number of seconds, not {value!r}")
        return value


class _Origins(config_options.OptionallyRequired[bool | str]):
    def run_validation(self, value: object) -> bool | str:
        if isinstance(value, bool):
            return value
        if value != "full":
            raise ValidationError(f"expected true, full or false, not {value!r}")
        return "full"


class GeomsanConfig(Config):
    snippets = config_options.Type(str, default="snippets")
    require_ties = config_options.Type(bool, default=False)
    timeout = _Seconds(default=120)
    origins = _Origins(default=True)
    export = ExportOptions()


class GeomsanPlugin(DrivingPlugin[GeomsanConfig]):
    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        # Importing mkdocs-jupyter takes over a second, and a build needs only its options.
        load_in_place_of(_JUPYTER, "geomsan.hosts.mkdocs.jupyter:JupyterPlugin")
        return super().load_config(options, config_file_path)

    def configure(self, config: MkDocsConfig, *, is_first_language: bool) -> None:
        load_in_place_of(_JUPYTER, None)
        if _JUPYTER in config.plugins:
            take_over(config, self.build)

    def settings(self) -> dict[str, Any]:
        return {**self.config, "executes": True}
