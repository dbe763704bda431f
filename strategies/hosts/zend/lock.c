/* See lock.h. gc_enable() and gc_disable() go through zend.enable_gc, so its lock stops them too.
 */
#include "hosts/zend/lock.h"

static void lock_if_listed(const char *name, const char *list) {
    zend_ini_entry *entry = zend_hash_str_find_ptr(EG(ini_directives), name, strlen(name));
    entry->modifiable = strstr(list, name) ? ZEND_INI_SYSTEM : ZEND_INI_ALL;
}

static PHP_INI_MH(change_locks) {
    (void)mh_arg1, (void)mh_arg2, (void)mh_arg3, (void)stage;
    if (ZSTR_LEN(new_value) > 0 || (entry->value && ZSTR_LEN(entry->value) > 0)) {
        lock_if_listed("zend.enable_gc", ZSTR_VAL(new_value));
        lock_if_listed("memory_limit", ZSTR_VAL(new_value));
    }
    return SUCCESS;
}

PHP_INI_BEGIN()
PHP_INI_ENTRY("cyclebench.lock", "", PHP_INI_ALL, change_locks)
PHP_INI_END()

const cb_zend_part cb_lock_part = {.ini_entries = ini_entries};
