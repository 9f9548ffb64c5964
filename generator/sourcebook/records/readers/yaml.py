"""YAML records."""

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import File
from sourcebook.base.parsed import Parsed
from sourcebook.base.yaml_text import parse_yaml


def read(file: File, log: Log) -> Parsed:
    return parse_yaml(file.input_text(), log)
