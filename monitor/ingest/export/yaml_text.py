"""YAML that any other program reads as it was meant."""

import re

import yaml


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    pass


# PyYAML leaves 0090001 and 1e3 bare, and a reader of YAML 1.2 would take them for numbers.
_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"[-+.\d][-+.\w]*$"), list("-+.0123456789"))


def as_yaml(data: object, on_one_line: bool = False) -> str:
    width = 1000 if on_one_line else 120
    return yaml.dump(
        data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=width, default_flow_style=on_one_line
    )
