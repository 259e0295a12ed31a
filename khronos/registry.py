"""Reads the Khronos registry (gl.xml): OpenGL ES 2.0-3.2, and beside it desktop OpenGL and OpenGL ES 1.x."""
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Param:
    name: str
    c_type: str
    length: str = ""
    group: str = ""
    object_class: str = ""

    @property
    def is_pointer(self) -> bool:
        return "*" in self.c_type


@dataclass
class Command:
    name: str
    result: Param
    params: list[Param]
    alias: str = ""
    version: int = 0  # 20, 30, 31 or 32; 0 where only extensions have it
    extensions: list[str] = field(default_factory=list)
    desktop_version: int = 0
    in_es1: bool = False
    other_extensions: list[str] = field(default_factory=list)  # of desktop OpenGL and ES 1.x


@dataclass
class Enum:
    name: str
    value: int
    groups: list[str]
    version: int = 0
    extensions: list[str] = field(default_factory=list)


@dataclass
class Registry:
    commands: dict[str, Command]
    enums: dict[str, Enum]
    extensions: list[str]  # without the GL_ prefix
    other_commands: dict[str, Command] = field(default_factory=dict)  # that only desktop OpenGL or ES 1.x has
    other_enums: dict[str, int] = field(default_factory=dict)


def _param(element: ElementTree.Element) -> Param:
    name = element.findtext("name", "")
    c_type = "".join(element.itertext()).removesuffix(name).strip()
    return Param(name, c_type, element.get("len", ""), element.get("group", ""),
                 element.get("class", "").replace(" ", "_"))


def _command(element: ElementTree.Element) -> Command:
    result = _param(element.findall("proto")[0])
    alias = element.find("alias")
    return Command(result.name, result, [_param(param) for param in element.findall("param")],
                   "" if alias is None else alias.attrib["name"])


def _for_es(element: ElementTree.Element) -> bool:
    return element.get("api", "gles2") == "gles2"


def _add_other_apis(registry: Registry, root: ElementTree.Element, commands: dict[str, Command]) -> None:
    values = {enum.attrib["name"]: int(enum.attrib["value"], 0) for enum in root.findall("enums/enum")}

    def required(provider: ElementTree.Element) -> list[Command]:
        blocks = [block for block in provider.findall("require") if block.get("api", "gl") in ("gl", "gles1")]
        for name in (enum.attrib["name"] for block in blocks for enum in block.findall("enum")):
            if name not in registry.enums and (provider.tag == "feature" or name.endswith("_ARB")):
                registry.other_enums[name] = values[name]
        found = [commands[command.attrib["name"]] for block in blocks for command in block.findall("command")]
        registry.other_commands |= {command.name: command for command in found if command.name not in registry.commands}
        return found

    for feature in root.findall("feature[@api='gl']"):
        for command in required(feature):
            command.desktop_version = command.desktop_version or int(feature.attrib["number"].replace(".", ""))
    for feature in root.findall("feature[@api='gles1']"):
        for command in required(feature):
            command.in_es1 = True
    for extension in root.findall("extensions/extension"):
        if {"gl", "gles1"} & set(extension.attrib["supported"].split("|")):
            for command in required(extension):
                command.other_extensions.append(extension.attrib["name"].removeprefix("GL_"))


def load(path: Path) -> Registry:
    """Core commands and enums come first, in the order of their versions."""
    root = ElementTree.parse(path).getroot()
    commands = {command.name: command for command in map(_command, root.findall("commands/command"))}
    enums = {enum.attrib["name"]: Enum(enum.attrib["name"], int(enum.attrib["value"], 0),
                                       [group for group in enum.get("group", "").split(",") if group])
             for enum in root.findall("enums/enum") if _for_es(enum)}
    registry = Registry({}, {}, [])

    def required(provider: ElementTree.Element) -> list[Command | Enum]:
        found: list[Command | Enum] = []
        for item in (item for block in provider.findall("require") if _for_es(block) for item in block):
            name = item.get("name", "")
            if item.tag == "command":
                found.append(registry.commands.setdefault(name, commands[name]))
            elif item.tag == "enum":
                found.append(registry.enums.setdefault(name, enums[name]))
        return found

    for feature in filter(_for_es, root.findall("feature")):
        for item in required(feature):
            item.version = item.version or int(feature.attrib["number"].replace(".", ""))
    for extension in root.findall("extensions/extension"):
        if "gles2" in extension.attrib["supported"].split("|"):
            registry.extensions.append(extension.attrib["name"].removeprefix("GL_"))
            for item in required(extension):
                item.extensions.append(registry.extensions[-1])
    _add_other_apis(registry, root, commands)
    return registry
