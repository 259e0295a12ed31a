"""Writes the C tables, wrappers and the docs' extension table from the registry and the annotations."""
import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import model
import registry
from model import Argument, Call, Model

Lines = Iterator[str]
MEMBERS = {"float": "f", "double": "d", "int": "i", "int64": "i"}


def _is_address(argument: Argument) -> bool:
    return "*" in argument.c_type or argument.type in ("sync", "image", "handle")


def _returns(call: Call) -> bool:
    return call.result.c_type != "void"


def _packed(argument: Argument, slot: str, name: str) -> str:
    if _is_address(argument):
        return f"{slot}.u = (uintptr_t){name};"
    return f"{slot}.{MEMBERS.get(argument.type, 'u')} = {name};"


def _unpacked(argument: Argument, slot: str) -> str:
    if _is_address(argument):
        return f"({argument.c_type})(uintptr_t){slot}.u"
    return f"({argument.c_type}){slot}.{MEMBERS.get(argument.type, 'u')}"


def _declared(call: Call) -> list[str]:
    return [f"{argument.c_type} {argument.name}" for argument in call.arguments]


def _parameters(call: Call) -> str:
    return ", ".join(_declared(call)) or "void"


def _packing(call: Call) -> str:
    stores = (_packed(argument, f"call.args[{i}]", argument.name) for i, argument in enumerate(call.arguments))
    return f"struct gl_call call; call.id = CMD_{call.name}; {' '.join(stores)}"


def _groups(api: Model) -> list[str]:
    return sorted({argument.group for call in api.calls for argument in (call.result, *call.arguments)} - {""})


def _extension_ids(extensions: Iterable[str]) -> str:
    return "".join(f"EXT_ID_{name}, " for name in dict.fromkeys(extensions)) + "EXT_ID_COUNT"


class Definitions:
    """Static definitions, of which equal ones are written once. That shortens the build and the loader's work."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def name(self, definition: str) -> str:
        """The definition has an @ in place of its name."""
        return self.names.setdefault(definition, f"shared_{len(self.names)}")

    def lines(self) -> Lines:
        return (f"static {definition.replace('@', name)}" for definition, name in self.names.items())


def api_header(api: Model) -> Lines:
    yield "#pragma once"
    yield "enum gl_command_id {"
    yield from (f"    CMD_{call.name}," for call in api.calls)
    yield f"    CMD_COUNT, CMD_GL_COUNT = {len(api.gl_calls)}\n}};"
    yield "enum gl_extension_id {"
    yield from (f"    EXT_ID_{name}," for name in api.extensions)
    yield "    EXT_ID_COUNT\n};"
    yield f"enum gl_role {{ ROLE_NONE, {', '.join(f'ROLE_{role.upper()}' for role in api.roles)} }};"
    yield f"enum gl_group {{ GROUP_NONE, {', '.join(f'GROUP_{group}' for group in _groups(api))} }};"
    yield "struct gl_extension_flags {"
    yield from (f"    bool {name};" for name in api.extensions)
    yield "};"
    yield "#define GL_DISPATCH_MEMBERS \\"
    yield from (f"    {call.result.c_type} (*{call.name[2:]})({_parameters(call)}); \\" for call in api.gl_calls)
    yield ""


def other_enums(api: Model) -> Lines:
    yield "/* The enums of desktop OpenGL and ES 1.x that the headers of ES 2.0 and later lack. */"
    yield '#pragma once\n#include "khronos/commands.h"'
    for name, value in api.registry.other_enums.items():
        yield f"#ifndef {name}\n#define {name} {value:#x}\n#endif"


def _param_entry(argument: Argument) -> str:
    return (f'{{"{argument.name}", TYPE_{argument.type.upper()}, DATA_{argument.rule.upper()}, '
            f"OBJECT_{argument.object.upper()}, ROLE_{argument.role.upper()}, {argument.related}, {argument.factor}, "
            f"GROUP_{argument.group or 'NONE'}}}")


def enum_tables(api: Model) -> Lines:
    yield '#include "khronos/enums.h"'
    enums = [enum for enum in api.registry.enums.values() if 0 <= enum.value <= 0xFFFFFFFF]
    groups = {group: index for index, group in enumerate(["NONE", *_groups(api)])}
    names: dict[tuple[int, int], str] = {}
    for enum in enums:
        for group in ("NONE", *enum.groups):
            if group in groups:
                names.setdefault((groups[group], enum.value), enum.name)
    yield "const struct gl_enum_name gl_enum_names[] = {"
    yield from (f'    {{{group}, {value:#x}, "{name}"}},' for (group, value), name in sorted(names.items()))
    yield f"}};\nconst size_t gl_enum_name_count = {len(names)};"
    by_value: dict[int, list[registry.Enum]] = {}
    for enum in enums:
        by_value.setdefault(enum.value, []).append(enum)
    yield "const struct gl_enum_origin gl_enum_origins[] = {"
    for value, spellings in sorted(by_value.items()):
        version = min((enum.version for enum in spellings if enum.version), default=0)
        ids = _extension_ids(name for enum in spellings for name in enum.extensions)
        yield f"    {{{value:#x}, {{.version = {version}, .extensions = (const uint16_t[]){{{ids}}}}}}},"
    yield f"}};\nconst size_t gl_enum_origin_count = {len(by_value)};"


def _invoker(call: Call) -> str:
    values = ", ".join(_unpacked(argument, f"call->args[{i}]") for i, argument in enumerate(call.arguments))
    types = ", ".join(argument.c_type for argument in call.arguments) or "void"
    invocation = f"(({call.result.c_type} (*)({types}))function)({values})"
    body = _packed(call.result, "call->result", invocation) if _returns(call) else f"(void)call; {invocation};"
    return f"void @(gl_function function, struct gl_call *call) {{ {body} }}"


def _command_row(api: Model, call: Call, shared: Definitions) -> str:
    source = call.source
    entries = ", ".join(map(_param_entry, call.arguments))
    params = shared.name(f"const struct gl_param @[] = {{{entries}}};") if entries else "NULL"
    flags = " | ".join(f"COMMAND_{flag.upper()}" for flag in call.flags) or "0"
    # An extension that ES 2.0 shares with another API may give its commands other names there.
    ids = _extension_ids(source.extensions + [name for name in source.other_extensions
                                              if name not in api.registry.extensions or not source.version])
    providers = (f"{{{source.version}, {source.desktop_version}, {int(source.in_es1)}, "
                 f"{shared.name(f'const uint16_t @[] = {{{ids}}};')}}}")
    invoker = "NULL" if "pseudo" in call.flags else shared.name(_invoker(call))
    return (f'    {{"{call.name}", {flags}, CMD_{call.canonical}, {len(call.arguments)}, {params}, '
            f"{_param_entry(call.result)}, {providers}, {invoker}}},")


def command_tables(api: Model) -> Lines:
    shared = Definitions()
    rows = [_command_row(api, call, shared) for call in api.calls]
    yield '#include "khronos/commands.h"'
    yield from shared.lines()
    yield "const struct gl_command gl_commands[CMD_COUNT] = {"
    yield from rows
    yield "};\nconst uint16_t gl_commands_by_name[CMD_COUNT] = {"
    yield from (f"    CMD_{name}," for name in sorted(call.name for call in api.calls))
    yield "};\nconst char *const gl_extension_names[EXT_ID_COUNT] = {"
    yield from (f'    "GL_{name}",' for name in api.extensions)
    yield "};"


def _counting(call: Call) -> str:
    """The call into interposer/counters.h that a wrapper makes, if any."""
    by_role = {argument.role: argument.name for argument in call.arguments}
    if call.counting:
        return f"{call.counting};"
    if "vertex" in call.flags:
        return "count_vertex(context);"
    if "attribute" in call.flags and call.canonical.startswith("glVertexAttrib"):
        return "count_generic_attribute(context, index);"
    if "draw" in call.flags:
        if "count" not in by_role or "mode" not in by_role:
            return "count_draw_of_unknown_size(context);"
        if "draw_count" in by_role:
            return f"count_multi_draw(context, mode, count, {by_role['draw_count']});"
        return f"count_draw(context, mode, count, {by_role.get('instances', '1')});"
    return "count_state_change(context);" if "state" in call.flags else ""


def _noting(call: Call) -> str:
    names = [argument.name for argument in call.arguments[:call.noted_arguments]]
    return f"note_{call.canonical}(context, {', '.join(names)});" if names else ""


def _packer(call: Call, taker: str) -> str:
    result = f"return {_unpacked(call.result, 'call.result')};" if _returns(call) else ""
    return (f"static {call.result.c_type} packed_{call.name}({_parameters(call)}) "
            f"{{ {_packing(call)} {taker}(&call); {result} }}")


def _table(calls: list[Call], declaration: str, prefix: str) -> Lines:
    """By number, since gcc takes quadratic time to find that many members by name."""
    yield f"{declaration} = {{.functions = {{"
    yield from (f"    [CMD_{call.name}] = (gl_function){prefix}{call.name}," for call in calls)
    yield "}};"


def wrappers(api: Model) -> Lines:
    yield '#include "interposer/counters.h"\n#include "interposer/intercept.h"\n#include "interposer/track/bindings.h"'
    for call in api.gl_calls:
        signature = f"{call.name}({_parameters(call)})"
        yield _packer(call, "intercept")
        jump = f"context_table(context)->{call.name[2:]}({', '.join(argument.name for argument in call.arguments)})"
        yield (f"SHIM_EXPORT {call.result.c_type} {signature} {{ struct context *context = current_context; "
               f"{_counting(call)} {_noting(call)} {'return ' if _returns(call) else ''}{jump}; }}")
    first_other = next(call for call in api.calls if call.name in api.registry.other_commands)
    yield f"const enum gl_command_id first_of_other_apis = CMD_{first_other.name};"
    yield from _table(api.gl_calls, "const struct gl_dispatch intercept_table", "packed_")
    yield from _table(api.gl_calls, "const struct gl_dispatch exported_table", "")


def packers(api: Model) -> Lines:
    """A dispatch table whose every function hands its call to take_packed_call, which the includer defines."""
    calls = [call for call in api.es_calls if "pseudo" not in call.flags]
    yield from (_packer(call, "take_packed_call") for call in calls)
    yield from _table(calls, "static const struct gl_dispatch packing_table", "packed_")


def emitters(api: Model) -> Lines:
    yield "#pragma once"
    for call in api.es_calls:
        declared, result = _declared(call), ""
        if _returns(call):
            declared.append(f"{call.result.c_type} result")
            result = _packed(call.result, "call.result", "result")
        yield (f"static inline void emit_{call.name}({', '.join(['struct emitter *out', *declared])}) "
               f"{{ {_packing(call)} {result} emitter_write(out, &call); }}")


def extension_page(api: Model) -> Lines:
    yield "# Extensions\n"
    yield "`make docs` writes this page from khronos/annotations.toml.\n"
    yield "Every extension is forwarded to the driver. A capture supports it at one of three levels:\n"
    yield "- **exact**: its calls, state and data are captured and replayed."
    yield "- **approximate**: it is captured, but loses what the remark says."
    yield ("- **only forwarded**: it is not captured. If the program makes one of its calls that can change the "
           "picture, the capture is marked as partial and names the call. State that the extension adds to core "
           "calls is not saved when a capture starts; `replay --verify` shows whether that mattered.\n")
    yield "| Extension | Capture | Remark |\n|---|---|---|"
    for name in api.registry.extensions:
        word, remark = api.fidelity.get(name, ("only forwarded", ""))
        yield f"| GL_{name} | {word} | {remark} |"


OUTPUTS: dict[str, Callable[[Model], Lines]] = {
    "gl_api.h": api_header, "gl_commands.c": command_tables, "gl_enums.c": enum_tables, "gl_wrappers.c": wrappers,
    "gl_other_enums.h": other_enums, "gl_emitters.h": emitters, "gl_packers.h": packers,
    "extensions.md": extension_page,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry", type=Path, help="gl.xml")
    parser.add_argument("annotations", type=Path)
    parser.add_argument("folder", type=Path, help="where to write")
    options = parser.parse_args()
    try:
        api = model.load(registry.load(options.registry), options.annotations)
    except model.AnnotationError as error:
        sys.exit(f"{options.annotations}: {error}")
    options.folder.mkdir(parents=True, exist_ok=True)
    for name, lines in OUTPUTS.items():
        (options.folder / name).write_text("\n".join(lines(api)) + "\n")


if __name__ == "__main__":
    main()
