/* See objections.h. */
#include "workloads/script/refusal/objections.h"

const char *sc_objection_to_variable(sc_source *source, sc_text name, bool is_global) {
    static const char *const names[] = {"GLOBALS", "_SERVER", "_GET",     "_POST",
                                        "_FILES",  "_COOKIE", "_SESSION", "_REQUEST",
                                        "_ENV",    "argv",    "argc"};
    for (size_t i = 0; i < SC_COUNT_OF(names); i++)
        if (strcmp(name.bytes, names[i]) == 0 && (names[i][0] != 'a' || is_global))
            return sc_print_text(source, "$%s is not supported", name.bytes).bytes;
    return NULL;
}

const char *sc_objection_to_method(sc_source *source, sc_text name) {
    if (!sc_is_one_of(
            name.bytes,
            "__get __set __isset __unset __call __callStatic __toString __invoke __debugInfo"))
        return NULL;
    return sc_print_text(source, "the magic method %s() is not supported", name.bytes).bytes;
}

const char *sc_objection_to_method_call(sc_source *source, sc_text name) {
    if (!sc_is_one_of(name.bytes, "bindTo call __invoke"))
        return NULL;
    return sc_print_text(source, "Closure::%s() is not supported", name.bytes).bytes;
}

const char *sc_objection_to_count(sc_source *source, const sc_builtin *builtin, uint32_t count) {
    if (count >= builtin->least && count <= builtin->most)
        return NULL;
    return sc_print_text(source, "%s() with %u argument%s is not supported", builtin->name, count,
                         count == 1 ? "" : "s")
        .bytes;
}

const char *sc_objection_to_argument(sc_source *source, const sc_builtin *builtin,
                                     uint32_t position, const char *text) {
    const char *wanted = NULL;
    if (strcmp(builtin->name, "xdebug_debug_zval") == 0 && (!text || strpbrk(text, "[-:")))
        wanted = "a variable's name in quotes";
    else if (strcmp(builtin->name, "fopen") == 0 && position == 0 &&
             !(text && sc_is_one_of(text, "php://memory")))
        wanted = "'php://memory'";
    else if (strcmp(builtin->name, "ini_set") == 0 && position == 0 &&
             !(text && (strcmp(text, "memory_limit") == 0 || strcmp(text, "zend.enable_gc") == 0)))
        wanted = "'memory_limit' and 'zend.enable_gc'";
    return wanted ? sc_print_text(source, "%s() of anything but %s is not supported", builtin->name,
                                  wanted)
                        .bytes
                  : NULL;
}
