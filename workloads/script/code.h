/*
 * A compiled script: instructions that call the vtable as PHP's opcodes would.
 *
 * An operand is a cb_value. Constants and variables go to the heap as they are. A temporary names
 * a register of the machine, which holds an immediate or else the heap's temporary of the same
 * number, so arithmetic never touches the heap. An instruction consumes its temporaries, those in
 * its places too, unless its comment says that it keeps them.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_CODE_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_CODE_H

#include "workloads/script/names.h"
#include "workloads/script/syntax/tree.h"

typedef enum sc_opcode {
    SC_OP_JUMP,           /* to `target` */
    SC_OP_JUMP_IF,        /* the truth of a equals `flag` */
    SC_OP_JUMP_IF_TEST,   /* (a op b) equals `flag` */
    SC_OP_JUMP_IF_NULL,   /* (a is null) equals `flag`; keeps any other a */
    SC_OP_JUMP_IF_PASSED, /* argument number a was given */
    SC_OP_COPY,           /* result = a; keeps a */
    SC_OP_RELEASE,        /* a */
    SC_OP_BINARY,         /* result = a op b */
    SC_OP_CONCATENATE,    /* result = a . b */
    SC_OP_BIT_NOT,        /* result = ~a */
    SC_OP_CAST,           /* result = (type b) a */
    SC_OP_INCREMENT,      /* result = a op 1, by the rules of ++ and -- */
    SC_OP_COUNT_UP,       /* the same in variable a itself */
    SC_OP_INSTANCEOF,     /* result = a is of class b */
    SC_OP_SET,            /* variable a = b */
    SC_OP_ASSIGN,         /* place = a; `flag` keeps the place */
    SC_OP_ASSIGN_OFFSET,  /* the same, where the place may be a byte of a string */
    SC_OP_EXTEND,         /* place .= a; `flag` keeps the place */
    SC_OP_BIND,           /* place = &source; `flag` keeps the place */
    SC_OP_REFERENCE,      /* result = &place */
    SC_OP_UNSET,          /* place */
    SC_OP_FETCH,          /* result = place, quietly if b is true; `flag` keeps the place */
    SC_OP_ISSET,          /* result = isset(place) */
    SC_OP_NEW_ARRAY,      /* result = an array with room for a */
    SC_OP_NEW_OBJECT,     /* result = an object of class a */
    SC_OP_NEW_CLOSURE,    /* result = a closure of call->function */
    SC_OP_CLONE,          /* result = clone a; keeps a */
    SC_OP_FIND_METHOD,    /* result = the number of a's method; keeps a; with `flag`, may jump */
    SC_OP_FIND_CALLABLE,  /* result = the number of a's function; keeps a */
    SC_OP_PASS,           /* result = place, as function a takes argument b; `flag` copies */
    SC_OP_CHECK_VALUE,    /* function a takes a value as argument b; `flag` only warns */
    SC_OP_BUILTIN,        /* result = call */
    SC_OP_BEGIN_LOOP,     /* over place, by reference if `flag`, held in result */
    SC_OP_NEXT,           /* into place, with the key in result if `flag`; jumps at the end */
    SC_OP_END_LOOP,
    SC_OP_END_STATEMENT, /* tells the options' listener */
    SC_OP_ECHO,          /* a */
    SC_OP_SILENCE,       /* begins if `flag`, or else ends */

    /* These change the frame. */
    SC_OP_CALL,   /* result = call, on object or closure a, which it keeps */
    SC_OP_RETURN, /* a */
    SC_OP_EXIT    /* with a */
} sc_opcode;

typedef struct sc_place {
    cb_place place;
    bool has_temporaries;
} sc_place;

typedef struct sc_function sc_function;
typedef struct sc_builtin sc_builtin;

typedef struct sc_call {
    const sc_function *function; /* or NULL: its number is in the instruction's b */
    const sc_builtin *builtin;
    cb_value *arguments; /* or a closure's captures */
    uint32_t count;
    bool discards_result;
    sc_text method;
    const sc_function *last_method; /* what `method` was in `last_class` */
    uint32_t last_class;
} sc_call;

typedef struct sc_instruction {
    uint8_t opcode;
    uint8_t op;
    bool flag;
    uint32_t line;
    uint32_t result; /* a register */
    uint32_t target; /* an instruction of the same function */
    cb_value a;
    cb_value b;
    sc_place *place;
    union {
        sc_place *source;
        sc_call *call;
    };
} sc_instruction;

typedef struct sc_class sc_class;

/* Temporaries that slow instructions and built-in functions may use and leave empty. */
enum { SC_SCRATCH_COUNT = 3 };

/* See cb_program.stack_slots. */
enum { SC_FRAME_SLOTS = 4 };

struct sc_function {
    const sc_node *declaration;
    const char *name;      /* "name", "Class::name" or "{closure}"; NULL for the top level */
    const sc_class *class; /* whose code it is, or NULL */
    uint32_t number;
    cb_function frame;
    uint32_t required_count;
    bool *by_reference; /* for each parameter */
    bool has_this;
    bool uses_this;
    sc_names variables; /* numbered as its locals; the top level's are the globals */
    uint32_t *capture_names;
    uint32_t capture_count;
    /* After the registers of its temporaries come these, to gather arguments or steps in. */
    uint32_t workspace;
    uint32_t slot_count; /* what a call takes of the stack, but for surplus arguments */
    sc_instruction *code;
    uint32_t length;
};

typedef struct sc_property {
    const sc_node *declaration;
    const sc_class *class;
    uint32_t number; /* among the object's properties, or among the static ones */
} sc_property;

struct sc_class {
    const sc_node *declaration;
    uint32_t id;
    sc_class *parent;
    bool extends_stdclass;
    bool is_laid_out;
    /* These three leave out what is inherited. */
    sc_names methods;        /* of sc_function */
    sc_names constants;      /* of sc_node */
    sc_names property_names; /* of sc_property */
    const sc_property **properties;
    uint32_t property_count;
    const sc_function *destructor;
};

/* The first literals of every script: the keys of gc_status(), in order, and one more name. */
enum {
    SC_LITERAL_RUNNING,
    SC_LITERAL_PROTECTED,
    SC_LITERAL_FULL,
    SC_LITERAL_RUNS,
    SC_LITERAL_COLLECTED,
    SC_LITERAL_THRESHOLD,
    SC_LITERAL_BUFFER_SIZE,
    SC_LITERAL_ROOTS,
    SC_LITERAL_APPLICATION_TIME,
    SC_LITERAL_COLLECTOR_TIME,
    SC_LITERAL_DESTRUCTOR_TIME,
    SC_LITERAL_FREE_TIME,
    SC_LITERAL_SCALAR
};

typedef struct sc_unit {
    cb_program program; /* less the callbacks, which are the machine's */
    cb_class_spec *class_specs;
    sc_function **functions; /* the top level is number 0 */
    uint32_t function_count;
    sc_names named_functions;  /* of sc_function */
    sc_names classes;          /* of sc_class, numbered by id */
    const char **global_names; /* "$name", and then "Class::$name" for each static property */
    const sc_property **statics;
} sc_unit;

void sc_compile(sc_source *source, sc_node *script, bool marks_statements, sc_unit *unit);

static inline bool sc_takes_reference(const sc_function *function, uint32_t position) {
    return position < function->frame.parameter_count && function->by_reference[position];
}

static inline bool sc_descends_from(const sc_class *class, const sc_class *ancestor) {
    while (class && class != ancestor)
        class = class->parent;
    return class != NULL;
}

/* In the class or its ancestors; or NULL. */
static inline const sc_function *sc_method_of(const sc_class *class, sc_text name) {
    for (; class; class = class->parent) {
        const sc_function *method = sc_find_item(&class->methods, name);
        if (method)
            return method;
    }
    return NULL;
}

static inline const sc_property *sc_property_of(const sc_class *class, sc_text name) {
    const sc_property *property = NULL;
    for (; class && !property; class = class->parent)
        property = sc_find_item(&class->property_names, name);
    return property;
}

#endif
