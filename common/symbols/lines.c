/* Finds DWARF source lines. We index the ranges: libdw's lookup needs .debug_aranges, which clang does not write. */
#include "common/symbols/parts.h"

#include <dwarf.h>

enum { DEEPEST_NESTING = 256 };

static void add_ranges(span_list *spans, Dwarf_Die *die)
{
    Dwarf_Addr base, start, end;
    /* Code that the linker has discarded is listed at address 0. */
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        if (start > 0 && start < end)
            *array_add(spans) = (struct span){.start = start, .end = end, .die = *die};
}

bool line_finder_init(struct line_finder *finder, Elf *elf)
{
    Dwarf_Die die;
    *finder = (struct line_finder){.dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL)};
    for (Dwarf_CU *unit = NULL;
         finder->dwarf && dwarf_get_units(finder->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
        add_ranges(&finder->units, &die);
    spans_sort(&finder->units);
    if (!finder->units.count)
        line_finder_finish(finder);
    return finder->dwarf;
}

static void destroy_spans(void *spans)
{
    array_finish((span_list *)spans);
    free(spans);
}

void line_finder_finish(struct line_finder *finder)
{
    map_finish(&finder->functions, destroy_spans);
    array_finish(&finder->units);
    dwarf_end(finder->dwarf);
    finder->dwarf = NULL;
}

static void gather_functions(Dwarf_Die *parent, span_list *functions, int depth)
{
    Dwarf_Die die;
    for (int end = depth < DEEPEST_NESTING ? dwarf_child(parent, &die) : 1; !end; end = dwarf_siblingof(&die, &die)) {
        if (dwarf_tag(&die) == DW_TAG_subprogram)
            add_ranges(functions, &die);
        gather_functions(&die, functions, depth + 1);
    }
}

static const span_list *functions_of(struct line_finder *finder, Dwarf_Die *unit)
{
    span_list *functions = map_get(&finder->functions, dwarf_dieoffset(unit));
    if (functions)
        return functions;
    Dwarf_Die split = {0};
    uint8_t type = 0;
    dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
    functions = NEW(span_list);
    gather_functions(type == DW_UT_skeleton && split.cu ? &split : unit, functions, 0);
    spans_sort(functions);
    map_put(&finder->functions, dwarf_dieoffset(unit), functions);
    return functions;
}

static const char *string_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static const char *name_of(Dwarf_Die *die)
{
    return string_of(die, DW_AT_linkage_name) ?: string_of(die, DW_AT_MIPS_linkage_name) ?: string_of(die, DW_AT_name);
}

/* dwarf_decl_file will not do here: it treats file 0 as missing, though that is a valid file in DWARF 5. */
static const char *file_of(Dwarf_Attribute *attribute)
{
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    bool known = dwarf_formudata(attribute, &index) == 0 &&
                 dwarf_cu_die(attribute->cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) &&
                 dwarf_getsrcfiles(&unit, &files, NULL) == 0;
    return known ? dwarf_filesrc(files, index, NULL, NULL) : NULL;
}

static struct raw_frame frame_of(Dwarf_Die *function, const char *folder)
{
    Dwarf_Attribute attribute;
    struct raw_frame frame = {.name = name_of(function), .folder = folder};
    frame.declared_in = file_of(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute));
    dwarf_decl_line(function, &frame.declared_at);
    return frame;
}

static void note_call_site(Dwarf_Die *inlined, struct raw_frame *caller)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;
    caller->file = file_of(dwarf_attr(inlined, DW_AT_call_file, &attribute));
    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) == 0)
        caller->line = (int)line;
}

/* Moves `scope` to its child that contains the address. Returns false if there is none. */
static bool descend(Dwarf_Die *scope, uint64_t address)
{
    Dwarf_Die die;
    for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
        if (dwarf_haspc(&die, address) > 0) {
            *scope = die;
            return true;
        }
    }
    return false;
}

void line_finder_find(struct line_finder *finder, uint64_t address, raw_frame_list *frames)
{
    struct span *unit = spans_find(&finder->units, address);
    if (!unit)
        return;
    struct span *function = spans_find(functions_of(finder, &unit->die), address);
    const char *folder = string_of(&unit->die, DW_AT_comp_dir);
    struct raw_frame *frame = array_add(frames);
    *frame = function ? frame_of(&function->die, folder) : (struct raw_frame){.folder = folder};
    for (Dwarf_Die scope = function ? function->die : unit->die; function && descend(&scope, address);) {
        if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine)
            continue;
        note_call_site(&scope, frame);
        frame = array_add(frames);
        *frame = frame_of(&scope, folder);
    }
    Dwarf_Line *line = dwarf_getsrc_die(&unit->die, address);
    if (line && dwarf_lineno(line, &frame->line) == 0)
        frame->file = dwarf_linesrc(line, NULL, NULL);
}
