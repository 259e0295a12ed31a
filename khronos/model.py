"""Joins the registry and annotations.toml into a full description of every command."""
import re
import tomllib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from registry import Command, Param, Registry

VALUE_TYPES = {
    "void": "void", "GLenum": "enum", "GLbitfield": "bitfield", "GLboolean": "boolean", "GLchar": "char",
    "GLubyte": "ubyte", "GLbyte": "ubyte", "GLint": "int", "GLsizei": "int", "GLfixed": "int", "GLuint": "uint",
    "GLintptr": "int64", "GLsizeiptr": "int64", "GLint64": "int64", "GLint64EXT": "int64", "GLuint64": "uint64",
    "GLuint64EXT": "uint64", "GLfloat": "float", "GLclampf": "float", "GLdouble": "double", "GLsync": "sync",
    "GLeglImageOES": "image", "GLeglClientBufferEXT": "handle", "GLDEBUGPROC": "handle", "GLDEBUGPROCKHR": "handle",
    "GLVULKANPROCNV": "handle", "GLshort": "int", "GLushort": "uint",
}
# Types of desktop OpenGL and ES 1.x, as the headers of ES 2.0 and later spell them.
ES_SPELLINGS = {
    "GLclampd": "GLdouble", "GLclampx": "GLfixed", "GLhandleARB": "GLuint", "GLcharARB": "GLchar",
    "GLhalfNV": "GLushort", "GLintptrARB": "GLintptr", "GLsizeiptrARB": "GLsizeiptr", "GLDEBUGPROCARB": "GLDEBUGPROC",
}


class AnnotationError(Exception):
    pass


@dataclass
class Argument:
    name: str
    c_type: str
    type: str  # of the value, or of what a pointer points at
    group: str
    role: str = "none"
    object: str = "none"
    rule: str = "value"
    related: int = -1  # the parameter that gives the length or the object's kind
    factor: int = 1


@dataclass
class Call:
    source: Command
    canonical: str
    result: Argument
    arguments: list[Argument]
    flags: list[str]
    noted_arguments: int
    counting: str  # the statement with which its exported function counts it, if annotations.toml gives one

    @property
    def name(self) -> str:
        return self.source.name


@dataclass
class Model:
    registry: Registry
    calls: list[Call]
    roles: list[str]
    extensions: list[str]  # of every API, in order
    fidelity: dict[str, tuple[str, str]]  # for each extension, "exact" or "approximate", and a remark

    @property
    def gl_calls(self) -> list[Call]:
        return [call for call in self.calls if "pseudo" not in call.flags]

    @property
    def es_calls(self) -> list[Call]:
        """Those of ES 2.0 and later, and the pseudo-commands."""
        return [call for call in self.calls if call.name not in self.registry.other_commands]


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _first_match(key: str, table: dict[str, str]) -> str:
    return next((value for pattern, value in table.items() if fnmatchcase(key, pattern)), "")


def _pseudo_command(prototype: str) -> Command:
    name, _, rest = prototype.rstrip(")").partition("(")
    params = [Param(match[2], match[1].strip(), match[3] or "", "", match[4] or "")
              for match in re.finditer(r"([^,]+[ *])(\w+)(?:\[(\w+)\])?(?::(\w+))?(?:,|$)", rest)]
    return Command(name, Param(name, "void"), params)


def _argument(param: Param) -> Argument:
    base = re.sub(r"const|\*", "", param.c_type).strip()
    return Argument(param.name, param.c_type, VALUE_TYPES[base], param.group, object=param.object_class or "none",
                    rule="opaque" if param.is_pointer else "value")


def _classify_pointer(argument: Argument, annotation: str, names: list[str]) -> bool:
    """The annotation is a rule with an optional parameter, or a length in the registry's notation."""
    if annotation.isdigit():
        argument.rule, argument.factor = "array", int(annotation)
    elif (length := re.fullmatch(r"(\w+)(?:\*(\d+))?", annotation)) and length[1] in names and \
            length[1] != argument.name:
        argument.rule, argument.related, argument.factor = "array", names.index(length[1]), int(length[2] or 1)
    elif rule := re.fullmatch(r"([a-z_]+)(?: (\w+))?", annotation):
        argument.rule, argument.related = rule[1], names.index(rule[2]) if rule[2] else -1
    else:
        return False
    return True


def _describe(command: Command, canonical: Command, notes: dict[str, Any], flags: list[str]) -> Call:
    flags = flags + [flag for flag, patterns in notes["flags"].items() if _matches(canonical.name, patterns)]
    harmless, is_es = "query" in flags or "inert" in flags, "not_es" not in flags
    if harmless and is_es and "unsupported" in flags:
        flags.remove("unsupported")
    if "vertex" in flags and "state" in flags:
        flags.remove("state")
    names = [param.name for param in canonical.params]
    arguments = []
    for param, own in zip(canonical.params, command.params, strict=True):
        argument, key = _argument(param), f"{canonical.name}.{param.name}"
        argument.c_type = own.c_type
        argument.role = next((role for role, spellings in notes["roles"].items() if param.name in spellings), "none")
        named = _first_match(key, notes["names"])
        if named.startswith("by "):
            argument.object, argument.related = "related", names.index(named.removeprefix("by "))
        elif named:
            argument.object = named
        if param.is_pointer and is_es and "unsupported" not in flags:
            annotation = _first_match(key, notes["pointers"]) or ("opaque" if harmless else param.length)
            if not _classify_pointer(argument, annotation, names):
                raise AnnotationError(f"{key} is a pointer of unknown length; classify it under [pointers]")
        elif param.is_pointer and not is_es and not harmless:
            _classify_pointer(argument, _first_match(key, notes["pointers"]) or param.length, names)
            if "short" in param.c_type:
                argument.type, argument.factor = "ubyte", 2 * argument.factor
        arguments.append(argument)
    result = _argument(canonical.result)
    if result.c_type == "const GLubyte *":
        result.rule = "string"
    return Call(command, canonical.name, result, arguments, flags, notes["noted"].get(canonical.name, 0),
                _first_match(canonical.name, notes["counted"]))


def _respell(command: Command) -> None:
    """Captures and their questions never meet such a command, so it needs no groups of enums or kinds of their own."""
    for param in (command.result, *command.params):
        param.c_type = re.sub(r"\w+", lambda word: ES_SPELLINGS.get(word[0], word[0]), param.c_type)
        param.group = ""
        if param.object_class == "display_list":
            param.object_class = ""


def _other_calls(registry: Registry, es_calls: list[Call], notes: dict[str, Any]) -> list[Call]:
    """The commands of desktop OpenGL and ES 1.x that we follow. One that is an ES command under another name stands for
    that, even if ES has it only from an extension, so that code knows each command by one name."""
    rules, commands = notes["other_apis"], registry.commands | registry.other_commands
    by_name = {call.name: call for call in es_calls}
    for call in sorted(es_calls, key=lambda call: "unsupported" in call.flags):
        if call.source.alias in registry.other_commands:
            by_name.setdefault(call.source.alias, call)
    drawing = [pattern for flag in ("draw", "vertex", "attribute") for pattern in notes["flags"][flag]]
    calls = []
    for command in registry.other_commands.values():
        alias = notes["aliases"].get(command.name, command.alias)
        if set(command.other_extensions) & set(rules["suffixed"]):
            alias = command.name[:-3]
        root = commands.get(alias, command)
        es_call = by_name.get(root.name)
        is_core = bool(command.desktop_version or command.in_es1)
        matters = es_call or root.desktop_version or root.in_es1 or _matches(root.name, drawing + rules["commands"])
        if not is_core and not (matters and command.other_extensions[0].split("_")[0] in rules["vendors"]):
            continue
        _respell(command)
        if es_call:
            flags = [flag for flag in es_call.flags if flag == "unsupported"]
            calls.append(_describe(command, commands[es_call.canonical], notes, flags))
        else:
            _respell(root)
            calls.append(_describe(command, root, notes, ["not_es", "unsupported"]))
    return calls


def load(registry: Registry, path: Path) -> Model:
    notes = tomllib.loads(path.read_text())
    covered = notes["extensions"]
    fidelity = {name: ("exact", "") for name in covered["exact"].split()}
    fidelity |= {name: ("approximate", remark) for name, remark in covered["approximate"].items()}
    registry.extensions = sorted({*registry.extensions, *fidelity})

    calls = []
    for command in registry.commands.values():
        alias = notes["aliases"].get(command.name, command.alias)
        canonical = command if command.version else registry.commands.get(alias, command)
        captured = canonical.version or any(name in fidelity for name in canonical.extensions)
        supported = captured and not _matches(command.name, covered["except"])
        calls.append(_describe(command, canonical, notes, [] if supported else ["unsupported"]))
    calls += _other_calls(registry, calls, notes)
    for command in map(_pseudo_command, notes["pseudo"]):
        calls.append(_describe(command, command, notes, ["pseudo"]))
    extensions = {*registry.extensions, *notes["other_apis"]["extensions"],
                  *(name for call in calls for name in call.source.other_extensions)}
    return Model(registry, calls, list(notes["roles"]), sorted(extensions), fidelity)
